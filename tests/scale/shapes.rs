//! Functions that grow in one direction each. All are `i64 @f(ptr %a, ptr %b, i64 %n)`, where `%n` is
//! positive and each buffer holds as many numbers as `%n` and the count of pieces together.

/// A way to grow.
pub struct Shape {
    pub name: &'static str,
    /// The number of instructions in each piece.
    piece: usize,
    /// Writes the body from so many pieces.
    body: fn(usize) -> String,
}

pub const SHAPES: &[Shape] = &[
    Shape { name: "straight code", piece: 5, body: straight_code },
    Shape { name: "like statements", piece: 6, body: like_statements },
    Shape { name: "one chain", piece: 2, body: one_chain },
    Shape { name: "loads in a loop", piece: 5, body: loads_in_a_loop },
    Shape { name: "arithmetic in a loop", piece: 3, body: arithmetic_in_a_loop },
    Shape { name: "stores in a loop", piece: 5, body: stores_in_a_loop },
    Shape { name: "sums in a loop", piece: 4, body: sums_in_a_loop },
    Shape { name: "branches in a loop", piece: 7, body: branches_in_a_loop },
    Shape { name: "exits from a loop", piece: 3, body: exits_from_a_loop },
    Shape { name: "latches of a loop", piece: 3, body: latches_of_a_loop },
    Shape { name: "pointers in a loop", piece: 7, body: pointers_in_a_loop },
    Shape { name: "overlaps in a loop", piece: 5, body: overlaps_in_a_loop },
    Shape { name: "divisions in a loop", piece: 6, body: divisions_in_a_loop },
    Shape { name: "long loops", piece: 3, body: long_loops },
    Shape { name: "loops of math", piece: 19, body: loops_of_math },
    Shape { name: "loops", piece: 13, body: loops },
    Shape { name: "loops in a loop", piece: 13, body: loops_in_a_loop },
    Shape { name: "nested loops", piece: 6, body: nested_loops },
    Shape { name: "branches", piece: 7, body: branches },
    Shape { name: "nested branches", piece: 6, body: nested_branches },
    Shape { name: "early returns", piece: 4, body: early_returns },
    Shape { name: "ways to one phi", piece: 4, body: ways_to_one_phi },
    Shape { name: "phis in a block", piece: 4, body: phis_in_a_block },
    Shape { name: "cases", piece: 3, body: cases },
    Shape { name: "states", piece: 4, body: states },
    Shape { name: "variables", piece: 11, body: variables },
    Shape { name: "live values", piece: 4, body: live_values },
    Shape { name: "live values and branches", piece: 8, body: live_values_and_branches },
    Shape { name: "live values and returns", piece: 7, body: live_values_and_returns },
    Shape { name: "variables and states", piece: 11, body: variables_and_states },
    Shape { name: "calls", piece: 3, body: calls },
    Shape { name: "aggregates and atomics", piece: 8, body: aggregates_and_atomics },
    Shape { name: "irreducible ladder", piece: 3, body: irreducible_ladder },
    Shape { name: "irreducible cycles", piece: 9, body: irreducible_cycles },
];

impl Shape {
    /// The text of a module with about so many instructions.
    pub fn text(&self, instructions: usize) -> String {
        let body = (self.body)(instructions / self.piece);
        format!(
            "define i64 @f(ptr noalias %a, ptr %b, i64 %n) {{\nentry:\n%v0 = load i64, ptr %b\n{body}}}
             define internal i64 @opaque(i64 %x) noinline {{ %y = mul i64 %x, 3  ret i64 %y }}"
        )
    }
}

/// Joins pieces that are given their number and the next one.
fn each(count: usize, piece: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|k| piece(k, k + 1) + "\n").collect()
}

/// Neighbouring elements, each computed alike from two, so that all can be packed.
fn like_statements(count: usize) -> String {
    let statement = |k: usize, next: usize| {
        format!(
            "%from{k} = getelementptr inbounds i64, ptr %b, i64 {next}  %v{next} = load i64, ptr %from{k}
             %sum{k} = add i64 %v{k}, %v{next}  %mixed{k} = xor i64 %sum{k}, %n
             %to{k} = getelementptr inbounds i64, ptr %a, i64 {k}  store i64 %mixed{k}, ptr %to{k}"
        )
    };
    each(count, statement) + "ret i64 %v0"
}

/// A loop over `%i` around a body that has `%x`, and leaves a value to store.
fn in_a_loop(phis: &str, body: &str, stored: &str) -> String {
    format!(
        "br label %loop
         loop: %i = phi i64 [ 0, %entry ], [ %next, %latch ]
         {phis} %from = getelementptr inbounds i64, ptr %b, i64 %i  %to = getelementptr inbounds i64, ptr %a, i64 %i
         %x = load i64, ptr %from
         {body} br label %latch
         latch: store i64 {stored}, ptr %to
         %next = add nuw nsw i64 %i, 1  %done = icmp eq i64 %next, %n  br i1 %done, label %exit, label %loop
         exit:\n"
    )
}

fn load(k: usize, base: &str) -> String {
    format!("%p{k} = getelementptr inbounds i64, ptr {base}, i64 {k}  %x{k} = load i64, ptr %p{k}")
}

fn store(k: usize, base: &str, value: &str) -> String {
    format!("%q{k} = getelementptr inbounds i64, ptr {base}, i64 {k}  store i64 {value}, ptr %q{k}")
}

/// Mixes `%x0` and those after it into a result.
fn mix_and_return(count: usize) -> String {
    let mixed = each(count, |k, next| format!("%m{k} = mul i64 %r{k}, 3  %r{next} = xor i64 %m{k}, %x{k}"));
    format!("%r0 = add i64 %n, 1\n{mixed}ret i64 %r{count}")
}

fn copies(count: usize, from: &str, to: &str) -> String {
    let copy =
        |k, next| format!("{}  %v{next} = add i64 %v{k}, %x{k}  {}", load(k, from), store(k, to, &format!("%v{next}")));
    each(count, copy)
}

fn straight_code(count: usize) -> String {
    format!("{}ret i64 %v{count}", copies(count, "%b", "%a"))
}

fn one_chain(count: usize) -> String {
    let links = each(count, |k, next| format!("%m{k} = mul i64 %v{k}, %n  %v{next} = add i64 %m{k}, {k}"));
    format!("{links}ret i64 %v{count}")
}

fn loads_in_a_loop(count: usize) -> String {
    let body = each(count, |k, next| {
        let steps = format!("%m{k} = mul i64 %v{k}, 3  %s{k} = xor i64 %m{k}, %x{k}  %v{next} = add i64 %s{k}, {k}");
        format!("{}  {steps}", load(k, "%from"))
    });
    in_a_loop("", &body, &format!("%v{count}")) + "ret i64 0"
}

fn arithmetic_in_a_loop(count: usize) -> String {
    let body = each(count, |k, next| {
        format!("%m{k} = lshr i64 %v{k}, 1  %s{k} = xor i64 %m{k}, %x  %v{next} = add i64 %s{k}, {k}")
    });
    in_a_loop("", &body, &format!("%v{count}")) + "ret i64 0"
}

fn stores_in_a_loop(count: usize) -> String {
    in_a_loop("", &copies(count, "%from", "%to"), "%x") + "ret i64 0"
}

fn sums_in_a_loop(count: usize) -> String {
    let count = count * 4 / 5;
    let phis = each(count, |k, _| format!("%s{k} = phi i64 [ 0, %entry ], [ %x{k}, %latch ]"));
    let body = each(count, |k, _| format!("%t{k} = xor i64 %x, {k}  %x{k} = add i64 %s{k}, %t{k}"));
    in_a_loop(&phis, &body, "%x") + &mix_and_return(count)
}

/// Conditional stores, one after the other.
fn triangles(count: usize, tested: &str, base: &str) -> String {
    let pieces = each(count, |k, next| {
        format!(
            "%c{k} = icmp ugt i64 {tested}, {k}  br i1 %c{k}, label %then{k}, label %b{next}
             then{k}: %t{k} = mul i64 %v{k}, 3  {}  br label %b{next}
             b{next}: %v{next} = phi i64 [ %t{k}, %then{k} ], [ %v{k}, %b{k} ]",
            store(k, base, &format!("%t{k}"))
        )
    });
    format!("br label %b0\nb0:\n{pieces}")
}

fn branches_in_a_loop(count: usize) -> String {
    in_a_loop("", &triangles(count, "%x", "%to"), &format!("%v{count}")) + "ret i64 0"
}

fn exits_from_a_loop(count: usize) -> String {
    let body = each(count, |k, next| {
        format!(
            "%v{next} = add i64 %v{k}, %x  %c{k} = icmp eq i64 %v{next}, {k}  br i1 %c{k}, label %out, label %b{k}  b{k}:"
        )
    });
    in_a_loop("", &body, &format!("%v{count}")) + "ret i64 0  out: ret i64 %i"
}

fn latches_of_a_loop(count: usize) -> String {
    let ways = each(count, |k, _| format!(", [ %v{}, %b{k} ]", k + 1));
    let body = each(count, |k, next| {
        let from = if k == 0 { "%i".into() } else { format!("%v{k}") };
        format!(
            "b{k}: %v{next} = add i64 {from}, %n  %c{k} = icmp ult i64 %v{next}, {k}  br i1 %c{k}, label %loop, label %b{next}"
        )
    });
    format!("br label %loop  loop: %i = phi i64 [ %v0, %entry ]{ways} br label %b0\n{body}b{count}: ret i64 %v{count}")
}

/// Stores that only run-time checks can tell apart.
fn overlaps_in_a_loop(count: usize) -> String {
    let body = each(count, |k, _| {
        format!(
            "%o{k} = urem i64 {k}, %n  %e{k} = getelementptr inbounds i64, ptr %a, i64 %o{k}
             %p{k} = getelementptr inbounds i64, ptr %e{k}, i64 %i  %s{k} = xor i64 %x, {k}  store i64 %s{k}, ptr %p{k}"
        )
    });
    in_a_loop("", &body, "%x") + "ret i64 0"
}

/// Updates that may overlap, and so form one long cycle.
fn pointers_in_a_loop(count: usize) -> String {
    let body = each(count, |k, next| {
        format!(
            "%o{k} = urem i64 {k}, %n  %e{k} = getelementptr inbounds i64, ptr %b, i64 %o{k}
             %p{k} = getelementptr inbounds i64, ptr %e{k}, i64 %i  %x{k} = load i64, ptr %p{k}
             %s{k} = xor i64 %x{k}, {k}  %v{next} = add i64 %v{k}, %s{k}  store i64 %s{k}, ptr %p{k}"
        )
    });
    in_a_loop("", &body, &format!("%v{count}")) + "ret i64 0"
}

fn divisions_in_a_loop(count: usize) -> String {
    let body = each(count, |k, next| {
        format!(
            "%d{k} = xor i64 %x, {k}  %c{k} = icmp ne i64 %d{k}, 0  br i1 %c{k}, label %then{k}, label %b{next}
             then{k}: %t{k} = udiv i64 %v{k}, %d{k}  br label %b{next}
             b{next}: %v{next} = phi i64 [ %t{k}, %then{k} ], [ %x, %b{k} ]"
        )
    });
    in_a_loop("", &format!("br label %b0  b0:\n{body}"), &format!("%v{count}")) + "ret i64 0"
}

/// Guarded loops, one after the other. In loop `k`, the step makes `%s{k}` from `%x{k}`.
fn row_of_loops(count: usize, step: impl Fn(usize) -> String) -> String {
    let pieces = each(count, |k, next| {
        format!(
            "%g{k} = icmp sgt i64 %n, 0  br i1 %g{k}, label %l{k}, label %b{next}
             l{k}: %i{k} = phi i64 [ 0, %b{k} ], [ %j{k}, %l{k} ]
             %p{k} = getelementptr inbounds i64, ptr %b, i64 %i{k}  %q{k} = getelementptr inbounds i64, ptr %a, i64 %i{k}
             %x{k} = load i64, ptr %p{k}  %y{k} = load i64, ptr %q{k}
             {}  %t{k} = add i64 %s{k}, %y{k}  store i64 %t{k}, ptr %q{k}
             %j{k} = add nuw nsw i64 %i{k}, 1  %d{k} = icmp eq i64 %j{k}, %n  br i1 %d{k}, label %b{next}, label %l{k}
             b{next}:",
            step(k)
        )
    });
    format!("br label %b0\nb0:\n{pieces}")
}

fn flip(k: usize) -> String {
    format!("%s{k} = xor i64 %x{k}, {k}")
}

/// Ten loops that take bytes to words and back.
fn long_loops(count: usize) -> String {
    let (links, link) = (count / 10 * 3 / 4, |k: usize, at: usize, next: usize| {
        format!(
            "%m{k}.{at} = mul i64 %w{k}.{at}, %x{k}  %h{k}.{at} = lshr i64 %m{k}.{at}, 60
             %e{k}.{at} = trunc i64 %h{k}.{at} to i8  %w{k}.{next} = sext i8 %e{k}.{at} to i64"
        )
    });
    let step = |k| {
        let chain = each(links, |at, next| link(k, at, next));
        format!("%w{k}.0 = add i64 %x{k}, 1\n{chain}%s{k} = add i64 %w{k}.{links}, 1")
    };
    row_of_loops(10, step) + "ret i64 0"
}

/// Each vector `sin` and `pow` is many instructions.
fn loops_of_math(count: usize) -> String {
    let step = |k| {
        format!(
            "%f{k} = uitofp i64 %x{k} to double  %e{k} = call afn double @llvm.sin.f64(double %f{k})
             %h{k} = call afn double @llvm.pow.f64(double %f{k}, double %e{k})  %r{k} = fptrunc double %h{k} to float
             %w{k} = call afn float @llvm.tanh.f32(float %r{k})  %c{k} = fcmp ogt float %w{k}, 2.0  %s{k} = zext i1 %c{k} to i64"
        )
    };
    row_of_loops(count, step) + "ret i64 0"
}

fn loops(count: usize) -> String {
    row_of_loops(count, flip) + "ret i64 0"
}

fn loops_in_a_loop(count: usize) -> String {
    in_a_loop("", &row_of_loops(count, flip), "%x") + "ret i64 0"
}

/// Loops within each other, each of which runs once, though no compiler can tell.
pub fn nest(number: usize, depth: usize) -> String {
    let heads = each(depth, |k, next| {
        format!("h@{next}: %i@{next} = phi i64 [ %i@{k}, %h@{k} ], [ %j@{next}, %t@{next} ]  br label %h@{}", next + 1)
    });
    let tails = each(depth, |k, next| {
        format!(
            "t@{next}: store i64 %i@{next}, ptr %a  %j@{next} = add i64 %i@{next}, 1
             %c@{next} = icmp ult i64 %j@{next}, %n  br i1 %c@{next}, label %h@{next}, label %t@{k}"
        )
    });
    format!(
        "br label %h@0  h@0: %i@0 = add i64 %n, 1  br label %h@1\n{heads}h@{}: br label %t@{depth}\n{tails}t@0:",
        depth + 1
    )
    .replace('@', &format!("{number}."))
}

fn nested_loops(count: usize) -> String {
    each(count.div_ceil(500), |k, _| nest(k, count.min(500))) + "ret i64 0"
}

fn branches(count: usize) -> String {
    format!("{}ret i64 %v{count}", triangles(count, "%v0", "%a"))
}

fn nested_branches(count: usize) -> String {
    let down = each(count, |k, next| {
        format!(
            "d{k}: %v{next} = mul i64 %v{k}, %n  %c{k} = icmp ne i64 %v{next}, {k}  br i1 %c{k}, label %d{next}, label %u{k}"
        )
    });
    let up = each(count, |k, next| {
        let after = if k == 0 { "ret i64 %r0".into() } else { format!("br label %u{}", k - 1) };
        format!("u{k}: %w{k} = phi i64 [ {k}, %d{k} ], [ %r{next}, %u{next} ]  %r{k} = xor i64 %w{k}, %n  {after}")
    });
    let last = count - 1;
    format!(
        "br label %d0\n{down}d{count}: br label %u{count}  u{count}: %r{count} = add i64 %n, 1  br label %u{last}\n{up}"
    )
}

/// Tests that each lead to `leave`, or else to the next.
fn tests(count: usize, leave: impl Fn(usize) -> (String, String)) -> String {
    let pieces = each(count, |k, next| {
        let (target, block) = leave(k);
        format!(
            "{}  %c{k} = icmp eq i64 %x{k}, %n  br i1 %c{k}, label {target}, label %b{next}  {block}  b{next}:",
            load(k, "%b")
        )
    });
    format!("br label %b0\nb0:\n{pieces}")
}

fn early_returns(count: usize) -> String {
    tests(count * 4 / 5, |k| (format!("%r{k}"), format!("r{k}: ret i64 {k}"))) + "ret i64 -1"
}

fn ways_to_one_phi(count: usize) -> String {
    let ways = each(count, |k, _| format!(", [ {k}, %b{k} ]"));
    let tests = tests(count, |_| ("%join".into(), String::new()));
    format!("{tests}br label %join  join: %r = phi i64 [ -1, %b{count} ]{ways} ret i64 %r")
}

fn phis_in_a_block(count: usize) -> String {
    let values = each(count, |k, next| format!("%v{next} = mul i64 %v{k}, %n"));
    let phis = each(count, |k, _| format!("%x{k} = phi i64 [ %v{k}, %then ], [ {k}, %entry ]"));
    let result = mix_and_return(count);
    format!(
        "%c = icmp ugt i64 %v0, %n  br i1 %c, label %then, label %join  then:\n{values}br label %join  join:\n{phis}{result}"
    )
}

fn cases(count: usize) -> String {
    let table = each(count, |k, _| format!("i64 {}, label %c{k}", 3 * k));
    let arms = each(count, |k, _| format!("c{k}: %t{k} = mul i64 %v0, {k}  store i64 %t{k}, ptr %a  br label %join"));
    let ways = each(count, |k, _| format!(", [ %t{k}, %c{k} ]"));
    format!("switch i64 %n, label %join [\n{table}]\n{arms}join: %r = phi i64 [ -1, %entry ]{ways} ret i64 %r")
}

/// The dispatch loop of an interpreter.
fn states(count: usize) -> String {
    let table = each(count, |k, _| format!("i64 {k}, label %c{k}"));
    let arms = each(count, |k, _| {
        format!(
            "c{k}: %t{k} = mul i64 %sum, {k}  %u{k} = add i64 %t{k}, %n  %s{k} = add i64 %state, %n  br label %loop"
        )
    });
    let ways = |name: &str| each(count, |k, _| format!(", [ %{name}{k}, %c{k} ]"));
    format!(
        "br label %loop  loop: %state = phi i64 [ 0, %entry ]{} %sum = phi i64 [ %v0, %entry ]{}
         switch i64 %state, label %exit [\n{table}]\n{arms}exit: ret i64 %sum",
        ways("s"),
        ways("u")
    )
}

/// As a front end writes them without optimizing: set at the top, changed in a branch, read at the end.
fn variables(count: usize) -> String {
    let slots = each(count, |k, _| format!("%s{k} = alloca i64  store i64 {k}, ptr %s{k}"));
    let changes = each(count, |k, _| {
        format!(
            "%c{k} = icmp ugt i64 %v0, {k}  br i1 %c{k}, label %then{k}, label %b{k}
             then{k}: %t{k} = udiv i64 {k}, %n  store i64 %t{k}, ptr %s{k}  br label %b{k}  b{k}:"
        )
    });
    slots + &changes + &each(count, |k, _| format!("%x{k} = load i64, ptr %s{k}")) + &mix_and_return(count)
}

fn live_values(count: usize) -> String {
    each(count, |k, _| load(k, "%b"))
        + "store i64 0, ptr %b  %z = getelementptr i64, ptr %b, i64 %n  store i64 0, ptr %z\n"
        + &mix_and_return(count)
}

fn live_values_and_branches(count: usize) -> String {
    let branches = each(count, |k, _| {
        format!(
            "%c{k} = icmp ugt i64 %v0, {k}  br i1 %c{k}, label %then{k}, label %b{k}  then{k}: store i64 {k}, ptr %b  br label %b{k}  b{k}:"
        )
    });
    each(count, |k, _| load(k, "%b")) + &branches + &mix_and_return(count)
}

fn live_values_and_returns(count: usize) -> String {
    let returns = each(count, |k, _| {
        format!("%c{k} = icmp eq i64 %x{k}, -1  br i1 %c{k}, label %out{k}, label %b{k}  out{k}: ret i64 {k}  b{k}:")
    });
    each(count, |k, _| load(k, "%b")) + &returns + &mix_and_return(count)
}

/// Each state changes one variable, so SSA form has a phi for each variable with an operand for each state.
fn variables_and_states(count: usize) -> String {
    let slots = each(count, |k, _| format!("%s{k} = alloca i64  store i64 {k}, ptr %s{k}"));
    let table = each(count, |k, _| format!("i64 {k}, label %c{k}"));
    let arms = each(count, |k, _| {
        format!(
            "c{k}: %t{k} = load i64, ptr %s{k}  %u{k} = add i64 %t{k}, %n  store i64 %u{k}, ptr %s{k}  br label %latch"
        )
    });
    let loads = each(count, |k, _| format!("%x{k} = load i64, ptr %s{k}"));
    format!(
        "{slots}br label %loop  loop: %state = phi i64 [ 0, %entry ], [ %next, %latch ]
         switch i64 %state, label %exit [\n{table}]\n{arms}latch: %next = add i64 %state, %n  br label %loop
         exit:\n{loads}{}",
        mix_and_return(count)
    )
}

fn calls(count: usize) -> String {
    each(count, |k, _| format!("%x{k} = call i64 @opaque(i64 {k})")) + &mix_and_return(count)
}

/// Blocks that each lead to both neighbours, entered at both ends.
fn irreducible_ladder(count: usize) -> String {
    let rungs = each(count, |k, next| {
        format!(
            "b{next}: %x{k} = load volatile i64, ptr %b  %c{k} = icmp eq i64 %x{k}, {k}0000  br i1 %c{k}, label %b{k}, label %b{}",
            next + 1
        )
    });
    format!(
        "%c = icmp ne i64 %n, 0  br i1 %c, label %b0, label %b{count}  b0: br label %b1\n{rungs}b{}: ret i64 %v0",
        count + 1
    )
}

/// Cycles with two entrances, one after the other.
fn irreducible_cycles(count: usize) -> String {
    let pieces = each(count, |k, next| {
        format!(
            "%c{k} = icmp ugt i64 %v{k}, {k}  br i1 %c{k}, label %left{k}, label %right{k}
             left{k}: %l{k} = phi i64 [ %v{k}, %b{k} ], [ %v{next}, %right{k} ]  %h{k} = lshr i64 %l{k}, 9  br label %right{k}
             right{k}: %r{k} = phi i64 [ %v{k}, %b{k} ], [ %h{k}, %left{k} ]  %v{next} = add i64 %r{k}, %n
             %d{k} = icmp ugt i64 %r{k}, %n  br i1 %d{k}, label %left{k}, label %b{next}
             b{next}:"
        )
    });
    format!("br label %b0\nb0:\n{pieces}ret i64 %v{count}")
}

fn aggregates_and_atomics(count: usize) -> String {
    let piece = |k: usize, next: usize| {
        format!(
            "%r{k} = load {{ i64, [2 x i64] }}, ptr %b
             %s{k} = insertvalue {{ i64, [2 x i64] }} %r{k}, i64 %v{k}, 1, 0
             store {{ i64, [2 x i64] }} %s{k}, ptr %a
             %old{k} = atomicrmw add ptr %b, i64 %v{k} seq_cst
             %v{next} = atomicrmw xor ptr %a, i64 %old{k} seq_cst"
        )
    };
    format!("{}ret i64 %v{count}", each(count, piece))
}
