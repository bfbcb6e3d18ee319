//! The text of a .prj file: well-known text in ESRI's, GDAL's or ISO's words, or ArcInfo's list of keys.

use super::{Definition, MapUnit, Method, Projection, epsg};

const DEEPEST: usize = 12;
const PROJECTED: [&str; 2] = ["projcs", "projcrs"];
const GEOGRAPHIC: [&str; 3] = ["geogcs", "geogcrs", "geodcrs"];
const UNITS: [&str; 2] = ["unit", "lengthunit"];
/// They share the ellipsoid of WGS 84, but lie a hundred metres or more from it.
const SHIFTED_DATUMS: [&str; 3] = ["ggrs", "greek", "israel"];

/// As `UNIT["metre", 1]`. Words are in lower case, with letters and digits alone.
#[derive(Default)]
struct Node {
    keyword: String,
    name: String,
    numbers: Vec<f64>,
    children: Vec<Node>,
}

fn bare(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

impl Node {
    fn parse(mut text: &str) -> Option<Self> {
        let mut open: Vec<Self> = Vec::new();
        while open.len() < DEEPEST {
            let (word, rest) = text.split_at(text.find(['[', ']', ',', '"'])?);
            let (mark, rest) = rest.split_at(1);
            text = rest;
            if mark == "[" {
                open.push(Self { keyword: bare(word), ..Self::default() });
                continue;
            }
            let node = open.last_mut()?;
            let word = if mark == "\"" { rest.split_once('"').inspect(|(_, after)| text = after)?.0 } else { word };
            node.numbers.extend(word.trim().parse::<f64>().ok().filter(|number| number.is_finite()));
            if mark == "\"" && node.name.is_empty() {
                node.name = bare(word);
            }
            if mark == "]" {
                let node = open.pop()?;
                let Some(parent) = open.last_mut() else { return Some(node) };
                parent.children.push(node);
            }
        }
        None
    }

    fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| keywords.contains(&child.keyword.as_str()))
    }

    /// Itself, or the first at any depth.
    fn find(&self, is_wanted: &dyn Fn(&Self) -> bool) -> Option<&Self> {
        is_wanted(self).then_some(self).or_else(|| self.children.iter().find_map(|child| child.find(is_wanted)))
    }

    fn first(&self, keywords: &[&str]) -> Option<&Self> {
        self.find(&|node| keywords.contains(&node.keyword.as_str()))
    }

    fn number(&self) -> Option<f64> {
        self.numbers.first().copied()
    }

    /// In metres.
    fn unit(&self) -> Option<f64> {
        self.child(&UNITS).or_else(|| self.child(&["axis"])?.child(&UNITS))?.number().filter(|&metres| metres > 0.0)
    }

    fn projection(&self, unit: f64) -> Option<Projection> {
        let named = &self.first(&["projection", "method"])?.name;
        let is_web = |name: &str| ["pseudomercator", "auxiliarysphere"].iter().any(|word| name.contains(word));
        let method = match named.as_str() {
            _ if is_web(named) || is_web(&self.name) => return Some(Projection::plain(Method::WebMercator)),
            "transversemercator" | "gausskruger" => Method::TransverseMercator,
            name if name.starts_with("mercator") => Method::Mercator,
            name if name.starts_with("lambertcon") => Method::LambertConic,
            _ => return None,
        };
        let given = |starts: &[&str]| {
            let is_named = |node: &Self| starts.iter().any(|start| node.name.starts_with(start));
            self.find(&|node| node.keyword == "parameter" && is_named(node))?.number()
        };
        let latitude = given(&["latitudeoforigin", "latitudeofnatural", "latitudeoffalse"]).unwrap_or(0.0);
        let parallels = [["standardparallel1", "latitudeof1st"], ["standardparallel2", "latitudeof2nd"]];
        let false_origin = [["falseeasting", "eastingat"], ["falsenorthing", "northingat"]];
        let origin = [given(&["centralmeridian", "longitudeof"]).unwrap_or(0.0), latitude];
        let false_origin = false_origin.map(|names| unit * given(&names).unwrap_or(0.0));
        let scale = given(&["scalefactor"]).unwrap_or(1.0);
        Some(Projection::described(method, origin, false_origin, scale, parallels.map(|names| given(&names))))
    }
}

/// What well-known text says.
pub struct Described {
    pub definition: Definition,
    pub epsg: Option<u32>,
    /// The metres in a unit of height, if it has a vertical system.
    pub height_unit: Option<f64>,
}

pub fn read(text: &str) -> Option<Described> {
    let root = Node::parse(text)?;
    let system = root.first(&PROJECTED).or(root.first(&GEOGRAPHIC)).or(root.first(&["localcs", "engcrs"]))?;
    let metres = system.unit().unwrap_or(1.0);
    let (unit, projection) = match GEOGRAPHIC.contains(&system.keyword.as_str()) {
        true => (MapUnit::Degrees, Some(Projection::plain(Method::Geographic))),
        false => (MapUnit::Lengths(metres), system.projection(metres)),
    };
    let datum = system.first(&["datum", "ensemble"]).map_or("", |datum| &datum.name);
    let ellipsoid = system.first(&["spheroid", "ellipsoid"]).map_or(&[][..], |ellipsoid| &ellipsoid.numbers);
    let is_wgs84 = matches!(ellipsoid, [6_378_137.0, 298.257..298.258, ..])
        && system.first(&["primem"]).and_then(Node::number).is_none_or(|longitude| longitude == 0.0)
        && !SHIFTED_DATUMS.iter().any(|name| datum.contains(name));
    let stated = system.child(&["authority", "id"]).filter(|id| id.name == "epsg").and_then(Node::number);
    let identified = || {
        let (code, _) = epsg::DATUMS.iter().find(|(_, name)| datum.trim_start_matches('d') == bare(name))?;
        epsg::identify(*code, projection.filter(|_| unit == MapUnit::Degrees || metres == 1.0)?)
    };
    // ESRI writes a vertical system after the other, and not within it.
    let vertical = text.find("VERT").and_then(|start| Node::parse(&text[start..]));
    Some(Described {
        definition: Definition { unit, projection, is_wgs84 },
        epsg: stated.map(|code| code as u32).or_else(identified),
        height_unit: vertical.and_then(|vertical| vertical.unit()),
    })
}

/// The code and the unit of height of ArcInfo's form, which has lines such as `Projection UTM` and `Zone 13`.
pub fn read_keys(text: &str) -> (Option<u32>, Option<f64>) {
    let value = |key: &str| {
        let mut pairs = text.lines().filter_map(|line| line.trim().split_once(char::is_whitespace));
        pairs.find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value.trim().to_ascii_lowercase())
    };
    let code = || {
        let (geographic, first_zone) = match value("datum")?.as_str() {
            "wgs84" => (4326, 32600),
            "nad83" => (4269, 26900),
            "nad27" => (4267, 26700),
            _ => return None,
        };
        match value("projection")?.as_str() {
            "geographic" => Some(geographic),
            "utm" => Some(first_zone + u32::from(value("zone")?.parse::<u8>().ok()?)),
            _ => None,
        }
    };
    (code(), value("zunits").and_then(|unit| super::metres_in(&unit)))
}

/// In ESRI's words, which every GIS reads from a .prj file.
pub fn write(datum: u32, projection: Projection, unit: f64) -> Option<String> {
    let (_, name) = epsg::DATUMS.iter().find(|known| known.0 == datum)?;
    let ellipsoid = if datum == 4326 { "WGS_1984\",6378137,298.257223563" } else { "GRS_1980\",6378137,298.257222101" };
    let angles = r#"PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]"#;
    let geographic = format!(r#"GEOGCS["GCS_{name}",DATUM["D_{name}",SPHEROID["{ellipsoid}]],{angles}]"#);
    let Projection { method, origin, false_origin, scale, parallels } = projection;
    let scale = ("Scale_Factor", scale);
    let latitude = ("Latitude_Of_Origin", origin[1]);
    let [first, second] = [("Standard_Parallel_1", parallels[0]), ("Standard_Parallel_2", parallels[1])];
    let (method, own): (_, &[_]) = match method {
        Method::Geographic => return Some(geographic),
        Method::WebMercator => ("Mercator_Auxiliary_Sphere", &[first, ("Auxiliary_Sphere_Type", 0.0)]),
        // ESRI's has no scale.
        Method::Mercator if scale.1 != 1.0 => ("Mercator_1SP", &[scale]),
        Method::Mercator => ("Mercator", &[first]),
        Method::TransverseMercator => ("Transverse_Mercator", &[scale, latitude]),
        Method::LambertConic => ("Lambert_Conformal_Conic", &[first, second, scale, latitude]),
    };
    let shared = [
        ("False_Easting", false_origin[0] / unit),
        ("False_Northing", false_origin[1] / unit),
        ("Central_Meridian", origin[0]),
    ];
    let mut text = format!(r#"PROJCS["{name}_{method}",{geographic},PROJECTION["{method}"]"#);
    text.extend(shared.iter().chain(own).map(|(name, value)| format!(r#",PARAMETER["{name}",{value}]"#)));
    Some(format!(r#"{text},UNIT["{}",{unit}]]"#, if unit == 1.0 { "Meter" } else { "Foot" }))
}
