//! The records in a LevelDB folder. A database library would lock the folder and write to it.
//! The layout is that of LevelDB's `log_format.md`, `table_format.md` and `version_edit.cc`.

use crate::error::{Error, Result, refuse};
use crate::limits;
use crc::{CRC_32_ISCSI, Crc, Table};
use std::borrow::Cow;
use std::collections::BTreeSet;

const BLOCK: usize = 32 * 1024;
const MAGIC: [u8; 8] = 0xdb47_7524_8b80_fb57_u64.to_le_bytes();
static CRC: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&CRC_32_ISCSI);

/// Takes a key, its sequence number and its value. A deletion has no value.
pub type Sink<'a> = dyn FnMut(&[u8], u64, Option<&[u8]>) -> Result<()> + 'a;

pub fn damaged(why: impl std::fmt::Display) -> Error {
    Error::new(format!("it is damaged: {why}"))
        .hint("stop Foundry and copy the world's whole folder again, or use a backup of it")
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: u64) -> Result<&'a [u8]> {
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        self.0.split_off(..count).ok_or_else(|| damaged("a record is cut short"))
    }

    fn fixed(&mut self, bytes: u64) -> Result<u64> {
        Ok(self.take(bytes)?.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    fn varint(&mut self) -> Result<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.fixed(1)?;
            number |= (byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(damaged("a number has no end"))
    }

    fn counted(&mut self) -> Result<&'a [u8]> {
        self.varint().and_then(|count| self.take(count))
    }
}

fn check(bytes: &[u8], stored: u64) -> Result<()> {
    let masked = CRC.checksum(bytes).rotate_right(15).wrapping_add(0xa282_ead8);
    // A fuzzer would never get past a checksum.
    if u64::from(masked) == stored || cfg!(fuzzing) {
        Ok(())
    } else {
        Err(damaged("a checksum is wrong"))
    }
}

/// Hands on each record of a log. False means that the last was only half written.
fn records(log: &[u8], mut each: impl FnMut(Bytes<'_>) -> Result<()>) -> Result<bool> {
    let mut record = None::<Vec<u8>>;
    for whole in log.chunks(BLOCK) {
        let mut block = Bytes(whole);
        while block.0.iter().any(|&byte| byte != 0) {
            let mut part = || -> Result<_> {
                let (crc, length) = (block.fixed(4)?, block.fixed(2)?);
                Ok((crc, block.take(length + 1)?))
            };
            let (crc, part) = match part() {
                Err(_) if whole.len() < BLOCK => return Ok(false),
                part => part?,
            };
            check(part, crc)?;
            match (part[0], &mut record) {
                (1, None) => each(Bytes(&part[1..]))?,
                (2, None) => record = Some(part[1..].into()),
                (3, Some(so_far)) => so_far.extend(&part[1..]),
                (4, Some(so_far)) => {
                    so_far.extend(&part[1..]);
                    each(Bytes(&record.take().unwrap_or_default()))?;
                }
                _ => return Err(damaged("its records are out of order")),
            }
        }
    }
    Ok(record.is_none())
}

#[derive(Default)]
struct Manifest {
    tables: BTreeSet<u64>,
    log: Option<u64>,
    previous_log: u64,
}

fn manifest(bytes: &[u8]) -> Result<Manifest> {
    let mut found = Manifest::default();
    let is_whole = records(bytes, |mut edit| {
        while !edit.0.is_empty() {
            match edit.varint()? {
                1 => _ = edit.counted()?,
                2 => found.log = Some(edit.varint()?),
                3 | 4 => _ = edit.varint()?,
                5 => _ = (edit.varint()?, edit.counted()?),
                6 => _ = (edit.varint()?, found.tables.remove(&edit.varint()?)),
                7 => {
                    _ = (edit.varint()?, found.tables.insert(edit.varint()?));
                    _ = (edit.varint()?, edit.counted()?, edit.counted()?);
                }
                9 => found.previous_log = edit.varint()?,
                _ => return Err(damaged("it has an entry that LevelDB never writes")),
            }
        }
        Ok(())
    })?;
    if is_whole && found.log.is_some() { Ok(found) } else { Err(damaged("it is cut short")) }
}

fn batch(mut batch: Bytes<'_>, sink: &mut Sink<'_>) -> Result<()> {
    let (first, count) = (batch.fixed(8)?, batch.fixed(4)?);
    for sequence in first..first.saturating_add(count) {
        let (is_put, key) = (batch.fixed(1)? == 1, batch.counted()?);
        sink(key, sequence, is_put.then(|| batch.counted()).transpose()?)?;
    }
    Ok(())
}

fn spend(room: &mut usize, bytes: usize) -> Result<()> {
    match room.checked_sub(bytes) {
        Some(left) if bytes <= limits::CHAT_BYTES => *room = left,
        _ => {
            refuse!("it is over the limit of 1 GiB unpacked"; "import an older, smaller copy of the world")
        }
    }
    Ok(())
}

fn block<'a>(table: &'a [u8], mut handle: Bytes<'_>, room: &mut usize) -> Result<Cow<'a, [u8]>> {
    let (mut rest, offset, size) = (Bytes(table), handle.varint()?, handle.varint()?);
    rest.take(offset)?;
    let stored = rest.take(size.saturating_add(1))?;
    check(stored, rest.fixed(4)?)?;
    match stored.split_last() {
        Some((0, plain)) => spend(room, plain.len()).map(|()| plain.into()),
        Some((1, packed)) => {
            spend(room, snap::raw::decompress_len(packed).map_err(damaged)?.max(packed.len()))?;
            Ok(snap::raw::Decoder::new().decompress_vec(packed).map_err(damaged)?.into())
        }
        _ => Err(damaged("it is packed in a way that Foundry does not use")),
    }
}

fn entries(block: &[u8], mut each: impl FnMut(&[u8], &[u8]) -> Result<()>) -> Result<()> {
    let restarts = Bytes(&block[block.len().saturating_sub(4)..]).fixed(4)?;
    let length = (block.len() as u64).checked_sub(4 * restarts + 4).unwrap_or(u64::MAX);
    let (mut rest, mut key) = (Bytes(Bytes(block).take(length)?), Vec::new());
    while !rest.0.is_empty() {
        let (shared, own, value) = (rest.varint()?, rest.varint()?, rest.varint()?);
        key.truncate(shared as usize);
        key.extend(rest.take(own)?);
        each(&key, rest.take(value)?)?;
    }
    Ok(())
}

fn table(table: &[u8], room: &mut usize, sink: &mut Sink<'_>) -> Result<()> {
    let footer = table.last_chunk::<48>().filter(|footer| footer.ends_with(&MAGIC));
    let mut footer = Bytes(footer.ok_or_else(|| damaged("it is cut short"))?);
    _ = (footer.varint()?, footer.varint()?);
    entries(&block(table, footer, room)?, |_, handle| {
        entries(&block(table, Bytes(handle), room)?, |key, value| {
            let (key, tag) = key.split_last_chunk().ok_or_else(|| damaged("a key is cut short"))?;
            sink(key, u64::from_le_bytes(*tag) >> 8, (tag[0] == 1).then_some(value))
        })
    })
}

/// Hands on every version of every live record, and gives what the reader should be told.
pub fn read(
    names: &[String],
    file: &mut dyn FnMut(&str) -> Result<Vec<u8>>,
    sink: &mut Sink<'_>,
) -> Result<Vec<String>> {
    let mut file = |name: &str| match names.iter().any(|own| own == name) {
        true => file(name),
        false => Err(damaged(format!("{} is missing", crate::text::excerpt(name, 30)))),
    };
    let current = String::from_utf8_lossy(&file("CURRENT")?).trim().to_owned();
    let live = manifest(&file(&current)?).map_err(|error| error.within(&current))?;
    let (mut room, mut notices) = (limits::CHAT_UNPACKED, Vec::new());
    for number in live.tables {
        let name = format!("{number:06}.ldb");
        table(&file(&name)?, &mut room, sink).map_err(|error| error.within(&name))?;
    }
    let is_live = |name: &&String| {
        let number = name.strip_suffix(".log").and_then(|number| number.parse::<u64>().ok());
        number >= live.log || number == Some(live.previous_log)
    };
    for name in names.iter().filter(is_live) {
        let log = file(name)?;
        spend(&mut room, log.len())?;
        if !records(&log, |record| batch(record, sink)).map_err(|error| error.within(name))? {
            notices
                .push(format!("The last record of {name} is only half written, and was left out."));
        }
    }
    if !names.iter().any(|name| is_live(&name)) {
        notices.push(
            "The folder has no numbered .log file, so the newest messages may be missing.".into(),
        );
    }
    Ok(notices)
}
