//! Tells `perf` about loaded code: by a map of names, or by a jitdump file, which also has the code and its source lines.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use memmap2::{Mmap, MmapOptions};

use crate::jit::Loaded;
use crate::target::PAGE;

const MAGIC: u32 = 0x4A69_5444;
const MACHINE: u16 = if cfg!(target_arch = "x86_64") { object::elf::EM_X86_64 } else { object::elf::EM_AARCH64 };
const HEADER_BYTES: u32 = 40;
const CODE_LOAD: u32 = 0;
const DEBUG_INFO: u32 = 2;

/// The jitdump file of a process.
struct Dump {
    process: u32,
    file: File,
    /// `perf record` learns of the file by seeing it mapped as code.
    _marker: Mmap,
    functions: u64,
}

static DUMP: Mutex<Option<Dump>> = Mutex::new(None);

pub(super) fn append_to_map(functions: &[Loaded<'_>]) -> io::Result<()> {
    let line = |it: &Loaded<'_>| format!("{:x} {:x} {}\n", it.address, it.code.bytes.len(), it.name.escape_debug());
    let mut file =
        OpenOptions::new().create(true).append(true).open(format!("/tmp/perf-{}.map", std::process::id()))?;
    file.write_all(functions.iter().map(line).collect::<String>().as_bytes())
}

pub(super) fn append_to_dump(functions: &[Loaded<'_>]) -> io::Result<()> {
    let mut shared = DUMP.lock().unwrap_or_else(PoisonError::into_inner);
    // The child of a fork needs a file of its own.
    let dump = shared.take().filter(|dump| dump.process == std::process::id()).map_or_else(Dump::create, Ok)?;
    let dump = shared.insert(dump);
    let mut records = Vec::new();
    for function in functions {
        dump.functions += 1;
        records.extend(lines_record(function).into_iter().flatten());
        records.extend(load_record(function, dump.functions));
    }
    dump.file.write_all(&records)
}

impl Dump {
    fn create() -> io::Result<Dump> {
        let process = std::process::id();
        let folder = std::env::var_os("JITDUMPDIR").map_or_else(std::env::temp_dir, PathBuf::from);
        let path = folder.join(format!("jit-{process}.dump"));
        let mut file = OpenOptions::new().read(true).write(true).create(true).truncate(true).open(path)?;
        let words = [MAGIC, 1, HEADER_BYTES, MACHINE.into(), 0, process];
        file.write_all(&[words.map(u32::to_le_bytes).as_flattened(), &now().to_le_bytes(), &[0; 8]].concat())?;
        // SAFETY: nothing reads or runs the mapping, so the file may change under it.
        let marker = unsafe { MmapOptions::new().len(PAGE as usize).map_exec(&file)? };
        Ok(Dump { process, file, _marker: marker, functions: 0 })
    }
}

fn record(kind: u32, fields: &[&[u8]]) -> Vec<u8> {
    let body = fields.concat();
    [&kind.to_le_bytes()[..], &(16 + body.len() as u32).to_le_bytes(), &now().to_le_bytes(), &body].concat()
}

/// The constants that follow the instructions are left out.
fn load_record(function: &Loaded<'_>, number: u64) -> Vec<u8> {
    let code = &function.code.bytes[..function.code.text_len];
    // SAFETY: it only asks for the number of this thread.
    let thread = unsafe { libc::gettid() } as u32;
    let owner = [std::process::id(), thread].map(u32::to_le_bytes);
    let place = [function.address, function.address, code.len() as u64, number].map(u64::to_le_bytes);
    record(CODE_LOAD, &[owner.as_flattened(), place.as_flattened(), function.name.as_bytes(), &[0], code])
}

/// The last entry only says where the line before it ends.
fn lines_record(function: &Loaded<'_>) -> Option<Vec<u8>> {
    let path = function.code.source_file.as_deref()?;
    let end = (function.code.text_len as u32, function.code.lines.last()?.1);
    let entry = |&(offset, line): &(u32, u32)| {
        let address = function.address + u64::from(offset);
        [&address.to_le_bytes()[..], &line.to_le_bytes(), &[0; 4], path.as_bytes(), &[0]].concat()
    };
    let entries = Vec::from_iter(function.code.lines.iter().chain([&end]).map(entry));
    let head = [function.address, entries.len() as u64].map(u64::to_le_bytes);
    Some(record(DEBUG_INFO, &[head.as_flattened(), &entries.concat()]))
}

/// The clock of `perf record -k mono`, in nanoseconds.
fn now() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes just the time that it is given.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}
