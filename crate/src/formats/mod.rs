//! Heightmap files in, and exports out.

mod archive;
mod export;
mod import;
mod reader;
mod zip;

pub use export::{
    Export, FORMATS, File, Forecast, Format, LandSummary, PREVIOUS, Source, export, plan_export, prepare_export,
    read_options,
};
pub use import::{Description, Import};
pub use reader::{Reader, Unread};
pub use zip::Sink;

pub use crate::codecs::read::{MAX_FILE_BYTES, Question};
pub use crate::codecs::{Detail, Heightmap, Mesh, Placement, Unit, mesh};
use crate::operations::parameter::{Parameter, Parameters};

/// Options that become TypeScript interfaces of these names.
pub fn declared_options() -> Vec<(&'static str, Vec<Parameter>)> {
    let names = FORMATS.iter().map(|format| format.name.into()).collect();
    vec![
        ("ReadParameters", crate::codecs::read::ReadOptions::declared()),
        ("ExportParameters", export::Options::declared()),
        ("MeshOptions", Detail::declared()),
        (
            "FormatChoice",
            vec![Parameter::one_of(names, "png16".into()).named("format", "What an export is written as.")],
        ),
    ]
}
