//! An assignment in index notation, as plain nested loops. Their order and their tiles are left to vplan.

use std::error::Error;

use vplan::Jit;
use vplan::ir::{Builder, Module, Param, Signature, Type, Value, VerifyError};

use super::language::{Assignment, Element, emit, evaluate};

const MOST_ARRAYS: usize = 4;
const MOST_INDICES: usize = 5;

/// Each array has as many elements in every dimension.
pub type Arrays = [Vec<f64>; MOST_ARRAYS];
type Kernel = unsafe extern "C" fn(*mut f64, *mut f64, *mut f64, *mut f64, usize);

pub struct Nest<'a> {
    assignment: &'a Assignment<'a>,
    /// The name and the rank of each array, from the target.
    arrays: Vec<(&'a str, usize)>,
    /// From the outermost loop, as they turn up.
    indices: Vec<&'a str>,
}

impl<'a> Nest<'a> {
    pub fn new(assignment: &'a Assignment<'a>) -> Result<Nest<'a>, String> {
        let mut nest = Nest { assignment, arrays: Vec::new(), indices: Vec::new() };
        for &Element { array, ref indices } in [&assignment.target].into_iter().chain(assignment.value.elements()) {
            match nest.arrays.iter().find(|known| known.0 == array) {
                Some(known) if known.1 != indices.len() => {
                    return Err(format!("`{array}` must always have {} indices", known.1));
                }
                Some(_) => {}
                None => nest.arrays.push((array, indices.len())),
            }
            for index in indices {
                nest.indices.extend((!nest.indices.contains(index)).then_some(index));
            }
        }
        if nest.arrays.len() > MOST_ARRAYS || nest.indices.len() > MOST_INDICES {
            return Err(format!("an assignment may have {MOST_ARRAYS} arrays and {MOST_INDICES} indices"));
        }
        match nest.indices.iter().find(|index| !assignment.target.indices.contains(index)) {
            Some(index) if !assignment.adds => Err(format!("`{index}` is only on the right, so it needs `+=`")),
            _ => Ok(nest),
        }
    }

    pub fn depth(&self) -> usize {
        self.indices.len()
    }

    /// Some data for each array.
    pub fn arrays(&self, side: usize) -> Arrays {
        std::array::from_fn(|at| {
            let length = self.arrays.get(at).map_or(0, |&(_, rank)| side.pow(rank as u32));
            (0..length).map(|i| (0.7 * (at + 1) as f64 * i as f64).sin()).collect()
        })
    }

    /// Builds `kernel(arrays…, side)`.
    pub fn lower(&self) -> Result<Module, VerifyError> {
        let mut module = Module::new();
        let params = [Param::NOALIAS; MOST_ARRAYS].into_iter().chain([Type::I64.into()]);
        let mut b = Builder::new(&mut module, "kernel", Signature::new(params, Type::VOID));
        let params = b.params();
        self.lower_loops(&mut b, params, &[]);
        b.finish()?;
        Ok(module)
    }

    fn lower_loops(&self, b: &mut Builder<'_>, params: [Value; MOST_ARRAYS + 1], counters: &[Value]) {
        let side = params[MOST_ARRAYS];
        let zero = b.int(Type::I64, 0);
        if counters.len() < self.depth() {
            return b.for_range(zero, side, |b, counter| self.lower_loops(b, params, &[counters, &[counter]].concat()));
        }
        let address = |b: &mut Builder<'_>, element: &Element<'_>| {
            let (array, loops) = self.find(element);
            let index = loops.fold(zero, |rows, level| {
                let first = b.mul(rows, side);
                b.add(first, counters[level])
            });
            b.element(Type::F64, params[array], index)
        };
        let load = |b: &mut Builder<'_>, element: &Element<'_>| {
            let address = address(b, element);
            b.load(Type::F64, address)
        };
        let Assignment { target, adds, value } = self.assignment;
        let mut value = emit(b, value, &load);
        if *adds {
            let old = load(b, target);
            value = b.fadd(old, value);
        }
        let target = address(b, target);
        b.store(target, value);
    }

    /// The number of an element's array, and the loop of each of its indices.
    fn find(&self, element: &Element<'_>) -> (usize, impl Iterator<Item = usize>) {
        let array = self.arrays.iter().position(|known| known.0 == element.array).expect("each array is listed");
        (array, element.indices.iter().filter_map(|index| self.indices.iter().position(|known| known == index)))
    }

    /// Runs the compiled form of [`Nest::lower`].
    pub fn call(&self, jit: &Jit, arrays: &mut Arrays, side: usize) -> Result<(), Box<dyn Error>> {
        assert!(self.arrays.iter().zip(&*arrays).all(|(&(_, rank), array)| array.len() == side.pow(rank as u32)));
        let kernel = jit.function::<Kernel>("kernel")?;
        let [a, b, c, d] = arrays.each_mut().map(Vec::as_mut_ptr);
        // SAFETY: the arrays are separate, and each has the length that its indices need.
        unsafe { kernel(a, b, c, d, side) };
        Ok(())
    }

    /// Does the same by walking the tree.
    pub fn walk(&self, arrays: &mut Arrays, side: usize) {
        let Assignment { target, adds, value } = self.assignment;
        for iteration in 0..side.pow(self.depth() as u32) {
            let counter = |level: usize| iteration / side.pow((self.depth() - 1 - level) as u32) % side;
            let place = |element: &Element<'_>| {
                let (array, loops) = self.find(element);
                (array, loops.fold(0, |rows, level| rows * side + counter(level)))
            };
            let load = |element: &Element<'_>| {
                let (array, index) = place(element);
                arrays[array][index]
            };
            let new = evaluate(value, &load);
            arrays[0][place(target).1] = if *adds { load(target) + new } else { new };
        }
    }
}
