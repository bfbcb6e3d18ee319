//! Heightmap files in, and exports out.

mod export;
mod import;
mod lines;
mod reading;
mod tiles;
mod zip;

pub use export::{
    Export, FORMATS, File, Forecast, Format, Ground, LandSummary, PREVIOUS, Source, Stream, check_held, export,
    plan_export, prepare_export, read_options,
};
pub use import::{Description, Import, Purpose};
pub use lines::{Drawing, Figure, Shape};
pub use reading::{Folder, Unread, companions, read_heightmap};
pub use tiles::{Area, Download, Tiling, WebTile};
pub use zip::{Sink, write as write_zip};

pub use crate::codecs::read::{MAX_FILE_BYTES, Question};
pub use crate::codecs::{Detail, Heightmap, Mesh, Placement, Unit, mesh};
use crate::operations::parameter::{Parameter, Parameters};

/// Options that become TypeScript interfaces of these names.
pub fn declared_options() -> Vec<(&'static str, Vec<Parameter>)> {
    let names = FORMATS.iter().map(|format| format.name.into()).collect();
    vec![
        ("ReadParameters", crate::codecs::read::ReadOptions::declared()),
        ("ExportParameters", export::Options::declared()),
        ("Area", Area::declared()),
        ("Tiling", Tiling::declared()),
        ("Purpose", Purpose::declared()),
        ("MeshOptions", Detail::declared()),
        (
            "FormatChoice",
            vec![Parameter::one_of(names, "png16".into()).named("format", "What an export is written as.")],
        ),
    ]
}
