//! Formats that are known but not read. Each is refused by name, with the way to convert it.

use super::{Cause, extension};

#[derive(Clone, Copy)]
enum Remedy {
    Translate,
    /// For what is not a grid.
    Rasterize,
    Unpack,
    SaveAs,
}

use Remedy::{Rasterize, SaveAs, Translate, Unpack};

/// A title, the signature at its start, its extensions and its remedy.
const FORMATS: [(&str, &[u8], &[&str], Remedy); 36] = [
    ("a DTED", b"UHL1", &["dt0", "dt1", "dt2"], Translate),
    ("an ERDAS Imagine", b"EHFA_HEADER", &["img"], Translate),
    ("a netCDF", b"CDF\x01", &["nc", "nc4"], Translate),
    ("a netCDF", b"CDF\x02", &[], Translate),
    ("an HDF5, netCDF-4 or BAG", b"\x89HDF", &["h5", "he5", "bag"], Translate),
    ("an HDF4", b"\x0e\x03\x13\x01", &["hdf"], Translate),
    ("a USGS DEM", b"", &["dem"], Translate),
    ("an SDTS", b"", &["ddf"], Translate),
    ("a GeoPackage or MBTiles", b"SQLite format", &["gpkg", "mbtiles"], Translate),
    ("a JPEG 2000", b"\0\0\0\x0cjP  ", &["jp2", "j2k"], Translate),
    ("a GRIB", b"GRIB", &["grib", "grb2"], Translate),
    ("a Surfer", b"DSAA", &["grd"], Translate),
    ("a Surfer", b"DSBB", &[], Translate),
    ("a Surfer", b"DSRB", &[], Translate),
    ("an ArcInfo binary grid", b"", &["adf"], Translate),
    ("a SAGA", b"", &["sdat"], Translate),
    ("an Idrisi", b"", &["rst"], Translate),
    ("a GRASS ASCII", b"north:", &[], Translate),
    ("a GDAL VRT", b"<VRTDataset", &["vrt"], Translate),
    ("a MrSID", b"msid", &["sid"], Translate),
    ("an ECW", b"", &["ecw"], Translate),
    ("a PDS", b"PDS_VERSION", &[], Translate),
    ("an ISIS", b"Object = IsisCube", &["cub"], Translate),
    ("a Leveller", b"trrn", &[], Translate),
    ("an HF2", b"HF2\0", &["hf2", "hfz"], Translate),
    ("a GIF", b"GIF8", &["gif"], Translate),
    ("a LAS point cloud", b"LASF", &["las", "laz"], SaveAs),
    ("a shape", b"\0\0\x27\x0a", &[], Rasterize),
    ("a Photoshop", b"8BPS", &["psd"], SaveAs),
    ("a DDS", b"DDS ", &["dds"], SaveAs),
    ("a Radiance HDR", b"#?RADIANCE", &[], SaveAs),
    ("an AVIF or HEIC", b"", &["avif", "heic"], SaveAs),
    ("a 7-Zip", b"7z\xbc\xaf", &["7z"], Unpack),
    ("a RAR", b"Rar!", &["rar"], Unpack),
    ("a bzip2", b"BZh", &["bz2"], Unpack),
    ("an xz", b"\xfd7zXZ", &["xz"], Unpack),
];

pub fn is_named(name: &str) -> bool {
    FORMATS.iter().any(|format| format.2.contains(&extension(name).as_str()))
}

/// A name that a shell would read as anything else is not put in the command.
pub fn in_command(name: &str) -> String {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "._-/".contains(letter));
    if is_plain && !name.starts_with('-') { name.into() } else { "FILE".into() }
}

pub fn conversion(name: &str) -> String {
    format!("Convert it with: gdal_translate {} converted.tif", in_command(name))
}

pub fn refusal(bytes: &[u8], name: &str) -> Option<Cause> {
    let by_content = FORMATS.iter().find(|format| !format.1.is_empty() && bytes.starts_with(format.1));
    let (title, _, _, remedy) =
        by_content.or(FORMATS.iter().find(|format| format.2.contains(&extension(name).as_str())))?;
    let advice = match remedy {
        Translate => conversion(name),
        Rasterize => format!("Make a grid of it with: gdal_grid -a linear {} converted.tif", in_command(name)),
        Unpack => "Unpack it first".into(),
        SaveAs => "Export a GeoTIFF, a 16-bit PNG or an OpenEXR from a program that opens it".into(),
    };
    Some(format!("it is {title} file, which is not read. {advice}").into())
}
