//! Unpacks one strip or tile. The tiff crate's own unpacking refuses some valid LZW tiles (image-tiff issue 395).

use std::io::Read;

use weezl::decode::Configuration;
use weezl::{BitOrder, LzwStatus};

use crate::codecs::read::BEST_COMPRESSION;

#[derive(Clone, Copy)]
pub enum Compression {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstd,
}

impl Compression {
    /// The error is the name of a codec that is not read.
    pub fn numbered(number: u64) -> Result<Self, String> {
        let name = match number {
            1 => return Ok(Self::None),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            2..=4 => "CCITT fax",
            6 | 7 => "JPEG",
            34712 => "JPEG 2000",
            34887 => "LERC",
            34925 => "LZMA",
            50000 => return Ok(Self::Zstd),
            50001 => "WebP",
            50002 | 52546 => "JPEG XL",
            other => &format!("codec {other}"),
        };
        Err(name.into())
    }

    /// The most bytes that it can pack into one.
    pub fn best_compression(self) -> u64 {
        match self {
            Self::None => 1,
            Self::Lzw => 2731,
            Self::Deflate => BEST_COMPRESSION as u64,
            Self::PackBits => 64,
            // A block of 128 KiB in four bytes.
            Self::Zstd => 1 << 15,
        }
    }

    /// Fills `target`, and ignores what is left over.
    pub fn unpack(self, mut source: &[u8], mut target: &mut [u8]) -> Option<()> {
        match self {
            Self::None => source.read_exact(target).ok()?,
            Self::Deflate => {
                let (_, written) = fdeflate::Decompressor::new().read(source, target, 0, true).ok()?;
                (written == target.len()).then_some(())?;
            }
            Self::Zstd => ruzstd::decoding::StreamingDecoder::new(source).ok()?.read_exact(target).ok()?,
            Self::Lzw => {
                let mut decoder =
                    Configuration::with_tiff_size_switch(BitOrder::Msb, 8).with_yield_on_full_buffer(true).build();
                while !target.is_empty() {
                    let done = decoder.decode_bytes(source, target);
                    source = &source[done.consumed_in..];
                    target = &mut target[done.consumed_out..];
                    if !target.is_empty() && !matches!(done.status, Ok(LzwStatus::Ok)) {
                        return None;
                    }
                }
            }
            Self::PackBits => {
                while !target.is_empty() {
                    let count = *source.split_off_first()?;
                    let length = usize::from(if count < 128 { count } else { count.wrapping_neg() }) + 1;
                    let length = if count == 128 { 0 } else { length.min(target.len()) };
                    let run = target.split_off_mut(..length)?;
                    match count {
                        0..128 => source.read_exact(run).ok()?,
                        128 => {}
                        _ => run.fill(*source.split_off_first()?),
                    }
                }
            }
        }
        Some(())
    }
}
