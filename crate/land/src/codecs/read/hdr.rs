//! Plain numbers that a .hdr file describes: ESRI's BIL, BIP, BSQ and FLT, and ENVI's rasters.

use super::numbers::{NumberType, Raster};
use super::{ByteOrder, Cause, GeoTransform, NumberKind, ReadOptions, Sheet, ValueUnit, extension, text};
use crate::geography::{CoordinateSystem, metres_in};

/// Keys and their values, in lower case.
struct Header(Vec<(String, String)>);

impl Header {
    fn parse(text: &str) -> Self {
        let mut pairs = Vec::new();
        let is_envi = text.trim_start().starts_with("ENVI");
        let is_gap = |letter: char| letter == '=' || !is_envi && (letter.is_whitespace() || ",;:\"".contains(letter));
        let mut lines = text.split(['\n', '\r']);
        while let Some(line) = lines.next() {
            let Some((key, value)) = line.trim_start_matches(is_gap).split_once(is_gap) else { continue };
            let mut value = value.trim_matches(is_gap).to_owned();
            // ENVI's lists run on to their closing brace.
            let mut is_open = value.contains('{') && !value.contains('}');
            while let Some(more) = is_open.then(|| lines.next()).flatten() {
                value += more;
                is_open = !more.contains('}');
            }
            pairs.push((key.trim().to_ascii_lowercase(), value.trim_matches([' ', '\t', '{', '}']).into()));
        }
        Self(pairs)
    }

    /// The value of the first of these keys that it has.
    fn text(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.0.iter().find(|pair| pair.0 == *key)).map(|pair| pair.1.as_str())
    }

    fn word(&self, keys: &[&str]) -> Option<String> {
        self.text(keys).map(str::to_ascii_lowercase)
    }

    fn number(&self, keys: &[&str]) -> Result<Option<f64>, Cause> {
        let parse = |value: &str| {
            let refusal =
                || crate::Error::invalid(format!("{} in its .hdr file", keys[0]), "a number", format!("\"{value}\""));
            value.split_whitespace().next().and_then(text::number).ok_or_else(refusal)
        };
        Ok(self.text(keys).map(parse).transpose()?)
    }

    fn count(&self, keys: &[&str]) -> Result<Option<usize>, Cause> {
        Ok(self.number(keys)?.map(|number| number as usize))
    }

    /// Those that it allows, the likeliest first.
    fn number_types(&self, name: &str, bytes_each: usize) -> Result<Vec<NumberType>, Cause> {
        use NumberKind::{Float, Signed, Unsigned};
        let (kinds, bits) = match self.count(&["data type"])? {
            Some(code) => {
                let known = [
                    (1, Unsigned, 8),
                    (2, Signed, 16),
                    (3, Signed, 32),
                    (4, Float, 32),
                    (5, Float, 64),
                    (12, Unsigned, 16),
                    (13, Unsigned, 32),
                ];
                let refusal = || crate::Error::invalid("data type in its .hdr file", "one of real numbers", code);
                known
                    .into_iter()
                    .find(|own| own.0 == code)
                    .map(|(_, kind, bits)| (vec![kind], bits))
                    .ok_or_else(refusal)?
            }
            None => {
                let bits = self.count(&["nbits"])?.unwrap_or(8 * bytes_each.min(8));
                let kinds = match self.word(&["pixeltype"]).as_deref() {
                    Some("signedint") => vec![Signed],
                    Some("unsignedint") => vec![Unsigned],
                    Some(_) => vec![Float],
                    None if bits == 8 => vec![Unsigned],
                    // Surveys in 16 bits are signed, though ESRI's default is not.
                    None if bits == 16 => vec![Signed],
                    None if extension(name) == "flt" => vec![Float],
                    None => vec![Float, Signed],
                };
                (kinds, bits)
            }
        };
        let orders = match self.word(&["byteorder", "byte order"]).and_then(|word| word.chars().next()) {
            Some('m' | '1') => vec![ByteOrder::Big],
            Some(_) => vec![ByteOrder::Little],
            None => vec![ByteOrder::Little, ByteOrder::Big],
        };
        Ok(kinds
            .into_iter()
            .flat_map(|kind| orders.iter().map(move |&order| NumberType { kind, bits, order }))
            .collect())
    }

    fn esri_transform(&self, rows: usize) -> Result<Option<GeoTransform>, Cause> {
        let Some(across) = self.number(&["xdim", "cellsize"])? else { return Ok(None) };
        let down = self.number(&["ydim", "cellsize"])?.unwrap_or(across);
        let corner = |key, step: f64| self.number(&[key]).map(|corner| corner.unwrap_or(0.0) + step / 2.0);
        let west = self.number(&["ulxmap", "xllcenter"])?.unwrap_or(corner("xllcorner", across)?);
        let south = self.number(&["yllcenter"])?.unwrap_or(corner("yllcorner", down)?);
        let north = self.number(&["ulymap"])?.unwrap_or(south + down * rows.saturating_sub(1) as f64);
        Ok(Some(GeoTransform { first: [west, north], step: [across, down] }))
    }

    /// It has a projection, a pixel counted from 1, that pixel's outer corner, the cell size, and perhaps a turn.
    fn place_as_envi(&self, sheet: &mut Sheet) -> Result<(), Cause> {
        let Some(info) = self.word(&["map info"]) else { return Ok(()) };
        let numbers = Vec::from_iter(info.split(',').filter_map(|part| part.trim().parse::<f64>().ok()));
        let [column, row, x, y, across, down, ..] = numbers[..] else {
            return Err("the map info in its .hdr file is cut short".into());
        };
        let turn =
            info.split_once("rotation=").and_then(|(_, rest)| rest.split(',').next()?.trim().parse::<f64>().ok());
        let (sine, cosine) = libm::sincos(turn.unwrap_or(0.0).to_radians());
        let first = [x - (column - 1.0) * across, y + (row - 1.0) * down];
        let [to_next_column, to_next_row] = [[cosine * across, sine * across], [sine * down, -cosine * down]];
        super::transform::Affine { first, to_next_column, to_next_row }.centered().place(sheet)?;
        let described = self.text(&["coordinate system string"]).and_then(CoordinateSystem::of_text);
        sheet.system = described.map(|(system, _)| system).unwrap_or_default();
        Ok(())
    }
}

pub fn read(bytes: &[u8], name: &str, header: &str, options: &ReadOptions) -> Result<Sheet, Cause> {
    let header = Header::parse(header);
    let side =
        |keys: [&str; 2]| header.count(&keys)?.ok_or_else(|| Cause::from(format!("its .hdr file has no {}", keys[0])));
    let (width, height) = (side(["ncols", "samples"])?, side(["nrows", "lines"])?);
    let bands = header.count(&["nbands", "bands"])?.unwrap_or(1).max(1);
    let band = options.band.unwrap_or(1) - 1;
    if band >= bands {
        return Err(crate::Error::invalid("band", format!("at most {bands}"), band + 1).into());
    }
    let skipped = header.count(&["skipbytes", "header offset"])?.unwrap_or(0);
    let bytes_each = bytes.len().saturating_sub(skipped) / width.max(1) / height.max(1) / bands;
    let mut best: Option<(f64, Raster)> = None;
    for number in header.number_types(name, bytes_each.max(1))? {
        let plain =
            Raster::rows(width, height, NumberType { order: options.byte_order.unwrap_or(number.order), ..number });
        let [each, line] = plain.strides;
        let line = header.count(&["bandrowbytes"])?.unwrap_or(0).max(line);
        let row = header.count(&["totalrowbytes"])?.unwrap_or(0).max(line.saturating_mul(bands));
        let (strides, to_next_band) = match header.word(&["layout", "interleave"]).unwrap_or(extension(name)).as_str() {
            "bip" => ([each.saturating_mul(bands), row], each),
            "bsq" => ([each, line], line.saturating_mul(height)),
            _ => ([each, row], line),
        };
        let raster = Raster { start: skipped.saturating_add(to_next_band.saturating_mul(band)), strides, ..plain };
        raster.check(bytes)?;
        let roughness = raster.roughness(bytes);
        best = best.filter(|(least, _)| *least <= 2.0 * roughness).or(Some((roughness, raster)));
    }
    let (_, raster) = best.expect("at least one type");
    let raster =
        if header.text(&["pixeltype", "data type"]).is_some() { raster } else { raster.with_likelier_sign(bytes) };
    if bytes_each >= 2 * raster.number.bytes() && raster.strides[1] / width / bands < bytes_each {
        return Err(format!("it is much longer than the {width} × {height} samples in its .hdr file").into());
    }
    let unit = header.text(&["zunits", "z units"]).and_then(metres_in);
    let mut sheet = Sheet::new(raster.grid(bytes)?, unit.map_or(ValueUnit::Lengths, ValueUnit::Of));
    if let Some(mark) = header.number(&["nodata", "nodata_value", "data ignore value"])? {
        sheet.make_void(mark as f32);
    }
    sheet.transform = header.esri_transform(height)?;
    header.place_as_envi(&mut sheet)?;
    sheet.notes.extend((bands > 1).then(|| format!("Band {} of its {bands} was read.", band + 1)));
    Ok(sheet)
}
