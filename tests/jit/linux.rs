//! What can be seen of the JIT through Linux.

#[path = "../support/cross.rs"]
mod cross;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Barrier, Mutex};

use vplan::text::parse;
use vplan::{Compiler, Error, JitError, Options};

use crate::{SUM, jit, module, sums_correctly};

/// The rights to each mapping of this process, such as `r-xp`, with its addresses.
fn mappings() -> Vec<(std::ops::Range<usize>, String)> {
    let parse = |line: &str| {
        let fields: Vec<&str> = line.split(['-', ' ']).take(2).collect();
        let [start, end] = [0, 1].map(|at| usize::from_str_radix(fields[at], 16).unwrap());
        (start..end, line.split(' ').nth(1).unwrap().to_owned())
    };
    std::fs::read_to_string("/proc/self/maps").unwrap().lines().map(parse).collect()
}

fn rights(address: *const u8) -> Option<String> {
    mappings().into_iter().find(|(range, _)| range.contains(&address.addr())).map(|(_, rights)| rights)
}

/// Runs a test again in a process that runs nothing else. Gives whether this is that process.
fn is_alone(test: &str) -> bool {
    let is_alone = std::env::var_os("VPLAN_ALONE").is_some();
    if !is_alone {
        let output = cross::program(std::env::current_exe().unwrap())
            .args([&format!("linux::{test}"), "--exact"])
            .env("VPLAN_ALONE", "1")
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && said.contains("1 passed"), "{said}");
    }
    is_alone
}

#[test]
fn no_page_is_writable_and_executable() {
    let jit = jit();
    let [code, constant, variable] =
        ["sum", "weights", "calls"].map(|name| rights(jit.address(name).unwrap()).unwrap());
    assert_eq!([code, variable], ["r-xp", "rw-p"]);
    // qemu lists neighbours that differ only in the right to execute as one.
    assert!(constant == "r--p" || cross::is_emulated() && constant == "r-xp", "{constant}");
    assert!(mappings().iter().all(|(_, rights)| !rights.starts_with("rwx")));
}

/// The number of mappings, the bytes in them, and the number of open files.
fn usage() -> (usize, usize, usize) {
    let mapped: usize = mappings().iter().map(|(range, _)| range.len()).sum();
    (mappings().len(), mapped, std::fs::read_dir("/proc/self/fd").unwrap().count())
}

fn cycles() -> usize {
    std::env::var("VPLAN_CYCLES").map_or(3000, |count| count.parse().unwrap())
}

#[test]
fn dropping_frees_everything() {
    if is_alone("dropping_frees_everything") {
        let address = jit().address("sum").unwrap();
        assert_ne!(rights(address).as_deref(), Some("r-xp"));
        let module = module();
        let compiler = Compiler::default();
        let cycle = |count| (0..count).for_each(|_| assert!(sums_correctly(&compiler.jit(&module).unwrap())));
        cycle(100);
        let before = usage();
        cycle(cycles());
        assert_eq!(usage(), before);
    }
}

#[test]
fn dropping_on_several_threads_frees_everything() {
    if is_alone("dropping_on_several_threads_frees_everything") {
        let module = parse(&SUM.replace("store i32 1, ptr @calls", "")).unwrap();
        let compiler = Compiler::default();
        let pause = Barrier::new(5);
        // The last one made passes from thread to thread, and is dropped by whichever makes the next.
        let latest = Mutex::new(None);
        let wrong = AtomicUsize::new(0);
        let work = || {
            for count in [100, cycles() / 4] {
                for own in (0..count).map(|_| compiler.jit(&module)) {
                    wrong.fetch_add(usize::from(!own.as_ref().is_ok_and(sums_correctly)), Ordering::Relaxed);
                    let older = std::mem::replace(&mut *latest.lock().unwrap(), own.ok());
                    drop(older);
                }
                pause.wait();
                pause.wait();
            }
        };
        let [before, after] = std::thread::scope(|scope| {
            (0..4).for_each(|_| drop(scope.spawn(work)));
            [(); 2].map(|()| {
                pause.wait();
                latest.lock().unwrap().take();
                let now = usage();
                pause.wait();
                now
            })
        });
        assert_eq!((after, wrong.into_inner()), (before, 0));
    }
}

#[test]
fn running_out_of_memory_is_an_error() {
    // qemu ignores the limit.
    if !cross::is_emulated() && is_alone("running_out_of_memory_is_an_error") {
        let large = parse("@large = global [200000000 x i8] zeroinitializer").unwrap();
        let mapped: usize = mappings().iter().map(|(range, _)| range.len()).sum();
        let limit = libc::rlimit { rlim_cur: mapped as u64 + 100_000_000, rlim_max: mapped as u64 + 100_000_000 };
        // SAFETY: the pointer is to a live local.
        assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &limit) }, 0);
        assert!(matches!(Compiler::default().jit(&large), Err(Error::Jit(JitError::Memory(_)))));
        assert!(sums_correctly(&jit()));
    }
}

#[test]
fn code_works_on_both_sides_of_a_fork() {
    if is_alone("code_works_on_both_sides_of_a_fork") {
        let inherited = jit();
        // SAFETY: the only other thread waits for this one, and the child leaves by `_exit`.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                let works = sums_correctly(&inherited);
                drop(inherited);
                libc::_exit(i32::from(!(works && sums_correctly(&jit()))));
            }
            let mut status = -1;
            assert_eq!((libc::waitpid(child, &mut status, 0), status), (child, 0));
            assert_eq!(inherited.address("calls").unwrap().cast::<i32>().read(), 0);
        }
        assert!(sums_correctly(&inherited));
    }
}

#[test]
fn the_perf_map_is_written_only_on_request() {
    if is_alone("the_perf_map_is_written_only_on_request") {
        let path = format!("/tmp/perf-{}.map", std::process::id());
        std::fs::remove_file(&path).ok();
        jit();
        assert!(!std::fs::exists(&path).unwrap());
        let jit = Compiler::new(Options::new().perf_map(true)).jit(&module()).unwrap();
        let map = std::fs::read_to_string(&path).unwrap();
        std::fs::remove_file(&path).unwrap();
        let fields: Vec<&str> = map.split_whitespace().collect();
        assert_eq!(
            (fields.len(), fields[0], fields[2]),
            (3, &*format!("{:x}", jit.address("sum").unwrap().addr()), "sum")
        );
    }
}

/// Neither `inbounds` nor an access on each side shows that a page may be read.
#[test]
fn a_field_that_no_iteration_reads_may_lie_on_a_protected_page() {
    // The largest page that Linux has on these processors.
    const PAGE: usize = 1 << 16;
    let text = format!(
        "define void @f(ptr noalias %record, ptr noalias %x) {{
        entry:
          %above = getelementptr inbounds i8, ptr %record, i64 {}
          %high = load i32, ptr %above
          %low = load i32, ptr %record
          %limit = add i32 %low, %high
          br label %loop
        loop:
          %i = phi i64 [ 0, %entry ], [ %next, %latch ]
          %at = getelementptr inbounds i32, ptr %x, i64 %i
          %number = load i32, ptr %at
          %is_over = icmp sgt i32 %number, %limit
          br i1 %is_over, label %replace, label %latch
        replace:
          %between = getelementptr inbounds i8, ptr %record, i64 {PAGE}
          %spare = load i32, ptr %between
          store i32 %spare, ptr %at
          br label %latch
        latch:
          %next = add nuw nsw i64 %i, 1
          %goes_on = icmp ult i64 %next, 100
          br i1 %goes_on, label %loop, label %done
        done:
          ret void
        }}",
        2 * PAGE
    );
    let module = parse(&text).unwrap();
    let compiler = Compiler::new(Options::new().vf(4));
    assert!(compiler.vectorize(&module).unwrap().loops()[0].is_vectorized());
    let jit = compiler.jit(&module).unwrap();
    let mut numbers = [-1; 100];
    // SAFETY: the mapping is this test's own. It holds zeros, so no number is over the limit and the protected page is not needed.
    unsafe {
        let rights = libc::PROT_READ | libc::PROT_WRITE;
        let record = libc::mmap(std::ptr::null_mut(), 3 * PAGE, rights, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0);
        assert_eq!(libc::mprotect(record.byte_add(PAGE), PAGE, libc::PROT_NONE), 0);
        jit.function::<unsafe extern "C" fn(*const u8, *mut i32)>("f").unwrap()(record.cast(), numbers.as_mut_ptr());
        libc::munmap(record, 3 * PAGE);
    }
    assert_eq!(numbers, [-1; 100]);
}
