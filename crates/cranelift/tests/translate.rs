//! What is vectorized, what flags mean, and what is left to Cranelift.

#[path = "support/cranelift.rs"]
mod cranelift;
#[path = "support/loops.rs"]
mod loops;

use cranelift::{build, signature};
use cranelift_codegen::ir::types::{F64, I32, I32X4, I64, I128};
use cranelift_codegen::ir::{self as clif, AliasRegionData, Function, InstBuilder, MemFlagsData, TrapCode, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;
use vplan::ir::Module;
use vplan::{Compiler, LoopReport, Options};
use vplan_cranelift::{Error, Translator, translate};

#[test]
fn each_loop_is_vectorized_and_gives_what_cranelift_gives() {
    let compiler = Compiler::new(Options::new().verify(true));
    for case in loops::all() {
        let module = translate(&case.function, "f").unwrap();
        let compiled = compiler.compile(&module).unwrap();
        let report = &compiled.loops()[0];
        assert!(report.is_vectorized() || case.name == "sum_f64", "{}: {:?}", case.name, report.remark());
        let ours = compiled.load().unwrap();
        let theirs = cranelift::compile(&cranelift::isa("speed"), &case.function, &[]);
        for count in (0..70).chain([1000]) {
            let [expected, actual] = [theirs.address, ours.address("f").unwrap()].map(|address| {
                let [mut out, x, y] = [1, 2, 3].map(|seed| case.array(count, seed));
                // SAFETY: each loop has this type, and stays within arrays of this size.
                let entry = unsafe { std::mem::transmute::<*const u8, loops::Entry>(address) };
                (unsafe { entry(out.as_mut_ptr(), x.as_ptr(), y.as_ptr(), count) }, out)
            });
            assert_eq!(actual, expected, "{} of {count}", case.name);
        }
    }
}

/// `out[i] = x[i] + 1`, with flags for the load and the store.
fn increments(flags: impl FnOnce(&mut Function) -> [MemFlagsData; 2]) -> Function {
    build(signature(&[I64; 3], &[]), |b, params| {
        let [loading, storing] = flags(b.func);
        let [body, exit] = [(); 2].map(|()| b.create_block());
        let i = b.append_block_param(body, I64);
        let zero = b.ins().iconst(I64, 0);
        b.ins().jump(body, &[zero.into()]);
        b.switch_to_block(body);
        let offset = b.ins().ishl_imm_u(i, 2);
        let [to, from] = [0, 1].map(|array| b.ins().iadd(offset, params[array]));
        let x = b.ins().load(I32, loading, from, 0);
        let more = b.ins().iadd_imm_u(x, 1);
        b.ins().store(storing, more, to, 0);
        let next = b.ins().iadd_imm_u(i, 1);
        let left = b.ins().icmp(clif::condcodes::IntCC::NotEqual, next, params[2]);
        b.ins().brif(left, body, &[next.into()], exit, &[]);
        b.switch_to_block(exit);
        b.ins().return_(&[]);
    })
}

fn report(translator: &Translator, function: &Function) -> LoopReport {
    let mut module = Module::new();
    translator.define(&mut module, "f", function).unwrap();
    Compiler::default().vectorize(&module).unwrap().loops()[0].clone()
}

#[test]
fn an_access_that_may_fault_keeps_its_loop_scalar_unless_memory_is_trusted() {
    let function = increments(|_| [MemFlagsData::new(), MemFlagsData::trusted()]);
    assert!(report(&Translator::new(), &function).remark().unwrap().reason().contains("volatile"));
    assert!(report(&Translator::new().trust_memory(true), &function).is_vectorized());
}

#[test]
fn read_only_memory_and_regions_need_no_check() {
    let trusted = MemFlagsData::trusted();
    let has_check = |function: Function| {
        let report = report(&Translator::new(), &function);
        assert!(report.is_vectorized());
        !report.checks().is_empty()
    };
    let in_regions = |numbers: [u32; 2]| {
        increments(|function| {
            let regions = numbers
                .map(|user_id| function.dfg.alias_regions.insert(AliasRegionData { user_id, description: "".into() }));
            regions.map(|region| trusted.with_alias_region(Some(region)))
        })
    };
    assert!(has_check(increments(|_| [trusted; 2])));
    assert!(!has_check(increments(|_| [trusted.with_readonly(), trusted])));
    assert!(!has_check(in_regions([1, 2])));
    assert!(has_check(in_regions([1, 1])));
}

#[test]
fn anything_else_is_an_error_that_names_it() {
    let error = |signature, body: fn(&mut FunctionBuilder<'_>, &[Value])| {
        let function = build(signature, |b, params| {
            body(b, params);
            b.ins().return_(&[]);
        });
        translate(&function, "f").unwrap_err()
    };
    let plain = signature(&[I64], &[]);
    for (error, words) in [
        (error(plain.clone(), |b, it| _ = b.ins().load(I32X4, MemFlagsData::new(), it[0], 0)), "load.i32x4"),
        (error(plain.clone(), |b, it| _ = b.ins().atomic_load(I32, MemFlagsData::new(), it[0])), "atomic_load"),
        (error(plain.clone(), |b, it| _ = b.ins().select_spectre_guard(it[0], it[0], it[0])), "spectre"),
        (error(plain.clone(), |b, _| _ = b.ins().fence()), "`fence`, at inst0, is not supported"),
        (error(signature(&[I128], &[]), |_, _| {}), "passing `i128`"),
        (error(clif::Signature::new(CallConv::Tail), |_, _| {}), "`tail`"),
    ] {
        assert!(matches!(&error, Error::Unsupported(_)) && error.to_string().contains(words), "{error}");
    }
    assert!(matches!(error(signature(&[], &[I32]), |_, _| {}), Error::Invalid(_)));
    assert!(matches!(translate(&Function::new(), "f"), Err(Error::Invalid(_))));
}

#[test]
#[cfg(unix)]
fn functions_of_a_module_call_each_other_and_find_data() {
    let import = |b: &mut FunctionBuilder<'_>, namespace| {
        clif::ExternalName::User(b.func.declare_imported_user_function(clif::UserExternalName::new(namespace, 7)))
    };
    let callee = build(signature(&[I64], &[I64, F64]), |b, params| {
        let name = import(b, 1);
        let table = b.create_global_value(clif::GlobalValueData::Symbol {
            name,
            offset: 8.into(),
            colocated: false,
            tls: false,
        });
        let table = b.ins().symbol_value(I64, table);
        let second = b.ins().load(F64, MemFlagsData::trusted(), table, 0);
        b.ins().return_(&[params[0], second]);
    });
    let caller = build(signature(&[I64], &[F64]), |b, params| {
        let name = import(b, 0);
        let signature = b.import_signature(callee.signature.clone());
        let callee = b.import_function(clif::ExtFuncData { name, signature, colocated: true, patchable: false });
        let address = b.ins().func_addr(I64, callee);
        let call = b.ins().call_indirect(signature, address, &params[..1]);
        let [number, float] = [0, 1].map(|index| b.inst_results(call)[index]);
        let converted = b.ins().fcvt_from_sint(F64, number);
        let sum = b.ins().fadd(converted, float);
        b.ins().return_(&[sum]);
    });
    let mut module = Module::new();
    Translator::new().define(&mut module, "f", &caller).unwrap();
    Translator::new().define(&mut module, "u0:7", &callee).unwrap();
    let jit = Compiler::default().bind("u1:7", &[9.0, 0.5]).jit(&module).unwrap();
    // SAFETY: it reads the second float of the table, which is a constant.
    assert_eq!(unsafe { jit.function::<unsafe extern "C" fn(i64) -> f64>("f").unwrap()(4) }, 4.5);
}

#[test]
fn a_length_within_one_slot_is_an_offset_into_another() {
    type Length = fn(&mut FunctionBuilder<'_>, Value, Value) -> Value;
    let lengths: [Length; 2] = [
        |b, end, cursor| b.ins().isub(end, cursor),
        |b, end, cursor| {
            let negated = b.ins().ineg(cursor);
            b.ins().iadd(end, negated)
        },
    ];
    for length in lengths {
        let function = build(signature(&[I64], &[I32]), |b, params| {
            let data = clif::StackSlotData::new(clif::StackSlotKind::ExplicitSlot, 32, 0);
            let [end, target] = [32, 0].map(|offset| {
                let slot = b.create_sized_stack_slot(data.clone());
                b.ins().stack_addr(I64, slot, offset)
            });
            let before = b.ins().isub(end, params[0]);
            let cursor = b.ins().select(params[0], before, end);
            let length = length(b, end, cursor);
            let place = b.ins().iadd(length, target);
            let [old, new] = [7, 9].map(|number| b.ins().iconst(I32, number));
            b.ins().store(MemFlagsData::trusted(), old, target, 4);
            b.ins().store(MemFlagsData::trusted(), new, place, 0);
            let seen = b.ins().load(I32, MemFlagsData::trusted(), target, 4);
            b.ins().return_(&[seen]);
        });
        let jit = Compiler::default().jit(&translate(&function, "f").unwrap()).unwrap();
        let function = jit.function::<unsafe extern "C" fn(u64) -> u32>("f").unwrap();
        // SAFETY: with these lengths it stays within its slots.
        assert_eq!([0, 4, 8].map(|length| unsafe { function(length) }), [7, 9, 7]);
    }
}

fn trapping() -> Function {
    build(signature(&[], &[]), |b, _| _ = b.ins().trap(TrapCode::unwrap_user(42)))
}

#[test]
fn a_trap_handler_may_unwind() {
    extern "C-unwind" fn raise(code: u8) {
        std::panic::resume_unwind(Box::new(code));
    }
    let mut module = Module::new();
    Translator::new().trap_handler("raise").define(&mut module, "f", &trapping()).unwrap();
    let jit = Compiler::default().bind("raise", raise as *const ()).jit(&module).unwrap();
    let function = *jit.function::<unsafe extern "C-unwind" fn()>("f").unwrap();
    // SAFETY: it only calls the handler.
    assert_eq!(std::panic::catch_unwind(|| unsafe { function() }).unwrap_err().downcast_ref::<u8>(), Some(&42));
}

#[test]
#[cfg(unix)]
fn without_a_handler_a_trap_faults() {
    let jit = Compiler::default().jit(&translate(&trapping(), "f").unwrap()).unwrap();
    let mut status = 0;
    // SAFETY: the child only runs the function, and leaves by `_exit` if that returns.
    unsafe {
        let function = jit.function::<unsafe extern "C" fn()>("f").unwrap();
        let child = libc::fork();
        if child == 0 {
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            function();
            libc::_exit(0);
        }
        libc::waitpid(child, &mut status, 0);
    }
    assert_eq!(libc::WTERMSIG(status), if cfg!(target_arch = "x86_64") { libc::SIGILL } else { libc::SIGTRAP });
}
