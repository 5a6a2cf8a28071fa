//! The ways in which code names a declared resource, and the types that can hold one.

use crate::metadata::{Resource, Resources};
use crate::ops::OpType;
use dxil_bitcode::ir::{ConstantKind, GlobalId, Module, Op, Type, TypeId, Value};
use rustc_hash::FxHashMap;

pub(super) struct Declared<'a> {
    pub(super) resources: Vec<&'a Resource>,
    /// Each resource's class and id.
    ranges: Vec<([u64; 2], usize)>,
    /// Each resource's class, space, first and last register.
    bindings: Vec<([u64; 4], usize)>,
    symbols: FxHashMap<GlobalId, usize>,
    /// By type: whether it is a handle or resource object.
    objects: Vec<bool>,
}

impl<'a> Declared<'a> {
    pub(super) fn new(module: &Module, resources: &'a Resources, is_high_level: bool) -> Self {
        let resources: Vec<_> = resources.iter().collect();
        let (mut ranges, mut bindings, mut symbols) =
            (Vec::new(), Vec::new(), FxHashMap::default());
        let handle = OpType::Handle.struct_name().unwrap_or_default().as_bytes();
        let is_handle = |ty: &Type| {
            ty.name()
                .is_some_and(|name| module[name].starts_with(handle))
        };
        let mut objects: Vec<_> = module.types().iter().map(is_handle).collect();
        for (index, resource) in resources.iter().enumerate() {
            let (class, at) = (resource.ty.class.0, resource.binding);
            ranges.push(([class, at.id].map(u64::from), index));
            bindings.push((
                [class, at.space, at.lower_bound, at.upper_bound()].map(u64::from),
                index,
            ));
            if let Some(global) = resource.global(module) {
                symbols.entry(global).or_insert(index);
                objects[module.without_arrays(module[global].value_type).index()] = true;
            }
        }
        // An object that is only ever a local variable or parameter shows in what makes its handle.
        for (_, global, _) in module.functions() {
            let name = &module[global.name];
            let makes_handle = name.starts_with(b"dx.op.createHandleForLib")
                || is_high_level && name.starts_with(b"dx.hl.createhandle");
            if makes_handle && let Some(object) = module[global.value_type].parameters().get(1) {
                objects[innermost(module, *object).index()] = true;
            }
        }
        ranges.sort_unstable();
        bindings.sort_unstable();
        let holds = |index| {
            let object = innermost(module, TypeId::new(index));
            objects[object.index()] && module[object].name().is_some()
        };
        let objects = (0..objects.len()).map(holds).collect();
        Self {
            resources,
            ranges,
            bindings,
            symbols,
            objects,
        }
    }

    /// Whether a type is a handle or resource object, or arrays of and pointers to one.
    #[inline]
    pub(super) fn can_hold(&self, ty: TypeId) -> bool {
        self.objects[ty.index()]
    }

    /// The resource of `createHandle`.
    pub(super) fn of_range(&self, class: u64, id: u64) -> Option<usize> {
        first(&self.ranges, &[class, id])
    }

    /// The resource of `createHandleFromBinding`: the one with that range, or else the nearest
    /// before it that holds its first register.
    pub(super) fn of_binding(&self, module: &Module, binding: Value) -> Option<usize> {
        let [class, space, lower, upper] =
            [3, 2, 0, 1].map(|index| module.integer_element(binding, index));
        let wanted = [class?, space?, lower?, upper?];
        first(&self.bindings, &wanted).or_else(|| {
            let after = self
                .bindings
                .partition_point(|(range, _)| range[..3] <= wanted[..3]);
            let (range, resource) = self.bindings[..after].last()?;
            (range[..2] == wanted[..2] && wanted[2] <= range[3]).then_some(*resource)
        })
    }

    pub(super) fn of_symbol(&self, global: GlobalId) -> Option<usize> {
        self.symbols.get(&global).copied()
    }
}

fn first<K: Ord>(sorted: &[(K, usize)], wanted: &K) -> Option<usize> {
    let (key, resource) = sorted.get(sorted.partition_point(|(key, _)| key < wanted))?;
    (key == wanted).then_some(*resource)
}

fn innermost(module: &Module, mut ty: TypeId) -> TypeId {
    while let Type::Array { element: inner, .. } | Type::Pointer { pointee: inner, .. } = module[ty]
    {
        ty = inner;
    }
    ty
}

/// The global that a constant pointer is into, and the operands of the last step into it.
pub(super) fn base_of(module: &Module, mut value: Value) -> Option<(GlobalId, &[Value])> {
    let mut step = None;
    loop {
        if let Value::Global(global) = value {
            return Some((global, step.unwrap_or_default()));
        }
        let ConstantKind::Expression { op, operands } = module.constant(value)?.kind else {
            return None;
        };
        match op {
            Op::GetElementPtr { .. } => step = step.or(Some(&module[operands])),
            Op::Cast(_) => {}
            _ => return None,
        }
        value = *module[operands].first()?;
    }
}
