//! Binding slices by the names that a shader has for its resources.

use dxil_base::{Context, ErrorKind, Result, bail, error};
use dxil_container::{ResourceClass, ResourceKind};
use dxil_shader::{Register, ResourceView, Shader};

use crate::pipeline::fields::{self, FieldValue};
use crate::resource::{Bindings, Encoding, Extent, Format, Memory, MemoryId, Sampler, Slot, View};
use crate::resource::{axes, is_integer, is_layered};

/// Makes [`Bindings`], taking each resource's register and type from the shader.
///
/// A resource is named as in HLSL (`lights`, `layers[2]`), or by its register (`t0,space1`). The
/// static samplers of an embedded root signature are bound already.
#[derive(Debug)]
pub struct Binder<'s, 'm> {
    resources: Vec<ResourceView<'s>>,
    bindings: Bindings<'m>,
}

impl<'s, 'm> Binder<'s, 'm> {
    /// A binder for this shader's resources.
    pub fn new(shader: &'s Shader<'_>) -> Result<Self> {
        let mut bindings = Bindings::new();
        bindings.bind_embedded_samplers(shader, shader.program()?.shader_model()?.0)?;
        let resources = shader.resources()?;
        Ok(Self {
            resources,
            bindings,
        })
    }

    /// The bindings so far, which can take more, such as descriptors in a heap.
    pub fn finish(self) -> Bindings<'m> {
        self.bindings
    }

    /// Binds a cbuffer or a buffer, whose bytes are as the shader declares them. A counter is 0.
    pub fn buffer(&mut self, name: &str, bytes: impl Into<Memory<'m>>) -> Result<MemoryId> {
        let (resource, _) = self.find(name)?;
        let ty = resource.resource.ty;
        if ty.kind.is_texture() {
            bail!(Request: "{}: a texture needs a shape", resource.label());
        }
        let bits = ty.element_type.bits().unwrap_or(32).max(16) as u8;
        let format = Format::new(Encoding::Typeless, bits, ty.element_count.clamp(1, 4) as u8);
        self.bind(name, bytes.into(), format, Extent::default())
    }

    /// Binds an array of numbers with `bits` each, in row-major order, to a resource of any kind.
    ///
    /// A texture's `shape` is its layers (if it is an array or a cube), depth, height and width (as
    /// it has them), samples (likewise), and last its channels, unless there is but one. Integers of
    /// 8 or 16 bits are normalised for a texture of floats.
    pub fn array(
        &mut self,
        name: &str,
        bytes: impl Into<Memory<'m>>,
        (encoding, bits): (Encoding, u8),
        shape: &[usize],
    ) -> Result<MemoryId> {
        let (resource, _) = self.find(name)?;
        let scalar = Format::new(encoding, bits, 1);
        let layout = layout_of(resource, scalar, shape).within(|| resource.label());
        let (format, extent) = layout.map_err(|fault| fault.of_kind(ErrorKind::Request))?;
        self.bind(name, bytes.into(), format, extent)
    }

    /// Binds a cbuffer by its fields, such as `("lights[1].colour", &[1.0, 0.5, 0.0])`. A matrix goes
    /// row by row, and what is left out is zero.
    pub fn fields<'f, V: ToString + 'f>(
        &mut self,
        name: &str,
        values: impl IntoIterator<Item = (&'f str, &'f [V])>,
    ) -> Result<MemoryId> {
        let entries = values.into_iter().map(|(path, values)| FieldValue {
            path: path.into(),
            values: values.iter().map(V::to_string).collect(),
            ..FieldValue::default()
        });
        let (resource, _) = self.find(name)?;
        let entries: Vec<_> = entries.collect();
        let bytes = fields::lay_out(resource, &entries).map_err(|(entry, fault)| {
            let place = entry.map_or(resource.label(), |it| format!("{name}.{}", it.path));
            fault.within(place).of_kind(ErrorKind::Request)
        })?;
        let words = Format::new(Encoding::Typeless, 32, 4);
        self.bind(name, bytes.into(), words, Extent::default())
    }

    /// Binds a sampler.
    pub fn sampler(&mut self, name: &str, sampler: Sampler) -> Result<()> {
        let (resource, slot) = self.find(name)?;
        if resource.resource.ty.class != ResourceClass::SAMPLER {
            bail!(Request: "{} is no sampler", resource.label());
        }
        self.bindings.bind(slot, sampler);
        Ok(())
    }

    fn bind(
        &mut self,
        name: &str,
        bytes: Memory<'m>,
        format: Format,
        extent: Extent,
    ) -> Result<MemoryId> {
        let (resource, slot) = self.find(name)?;
        let ty = resource.resource.ty;
        if ty.class == ResourceClass::SAMPLER {
            bail!(Request: "{} is a sampler", resource.label());
        }
        let memory = self.bindings.add(name, bytes);
        let mut view = View::texture(ty.register_class(), ty.kind, memory, format, extent);
        if ty.has_counter {
            view.counter = Some(self.bindings.add(format!("{name}.counter"), vec![0; 4]));
        }
        self.bindings.bind(slot, view);
        Ok(memory)
    }

    fn find(&self, name: &str) -> Result<(&ResourceView<'s>, Slot)> {
        let element = name.strip_suffix(']').and_then(|it| it.split_once('['));
        let (array, index) =
            element.map_or((name, Some(0)), |(it, index)| (it, index.parse().ok()));
        let with_registers = || {
            self.resources
                .iter()
                .filter_map(|it| Some((it, it.register()?)))
        };
        let by_name = with_registers()
            .find(|(resource, _)| resource.name == array.as_bytes())
            .and_then(|(_, first)| {
                let number = first.number.checked_add(index?)?;
                Some(Register::new(first.class, number, first.space))
            });
        let wanted = by_name.or_else(|| name.parse().ok());
        let found = wanted.and_then(
            |Register {
                 class,
                 space,
                 number,
                 ..
             }| {
                let (resource, _) = with_registers().find(|(resource, first)| {
                    let numbers = first.number..=resource.resource.binding.upper_bound();
                    let is_meant = by_name.is_none() || resource.name == array.as_bytes();
                    is_meant
                        && (first.class, first.space) == (class, space)
                        && numbers.contains(&number)
                })?;
                Some((resource, Slot::register(class, number, space)))
            },
        );
        found.ok_or_else(|| {
            let known: Vec<_> = self
                .resources
                .iter()
                .take(20)
                .map(|it| it.label())
                .collect();
            error!(Request: "there is no resource {name:?}, only [{}]", known.join(", "))
        })
    }
}

/// The format and the extent that an array of numbers has as this resource.
fn layout_of(
    resource: &ResourceView<'_>,
    scalar: Format,
    shape: &[usize],
) -> Result<(Format, Extent)> {
    let ty = resource.resource.ty;
    let declared = match ty.kind {
        ResourceKind::STRUCTURED_BUFFER => {
            let fields = resource.contents()?.map(|contents| contents.fields);
            fields.and_then(|it| Some(fields::common_element(&it)?.format(1)))
        }
        _ => None,
    };
    let is_float = |format: Format| format.encoding == Encoding::Float;
    // An array of bytes may hold anything. NumPy's default of 64 bits is the usual slip.
    if let Some(declared) = declared.filter(|_| scalar.bits > 8)
        && (declared.bits, is_float(declared)) != (scalar.bits, is_float(scalar))
    {
        let [wanted, given] =
            [declared, scalar].map(|it| format!("{:?} of {} bits", it.encoding, it.bits));
        bail!("it holds {wanted}, and the array holds {given}");
    }
    if !ty.kind.is_typed() {
        return Ok((Format::new(Encoding::Typeless, 32, 4), Extent::default()));
    }
    if scalar.bits == 64 && ty.element_type.bits() != Some(64) {
        bail!(
            "it holds {}, and the array's numbers have 64 bits",
            ty.element_type
        );
    }

    let mut extent = Extent::default();
    let mut length = 0;
    let mut sides = Vec::new();
    sides.extend(is_layered(ty.kind).then_some(&mut extent.layers));
    let sizes = [&mut extent.depth, &mut extent.height, &mut extent.width];
    match ty.kind.is_texture() {
        true => sides.extend(sizes.into_iter().skip(3 - axes(ty.kind))),
        false => sides.push(&mut length),
    }
    sides.extend(ty.kind.is_multisampled().then_some(&mut extent.samples));
    let channels = match shape.get(sides.len()..) {
        Some([]) => 1,
        Some(&[channels @ 1..=4]) => channels as u8,
        _ => bail!(
            "its shape takes {} sizes and then up to 4 channels, not {shape:?}",
            sides.len()
        ),
    };
    for (side, &size) in sides.into_iter().zip(shape) {
        *side = size.try_into().unwrap_or(u32::MAX);
    }
    let is_normalised = scalar.bits < 32 && !is_integer(ty.element_type);
    let encoding = match scalar.encoding {
        Encoding::Unsigned if is_normalised => Encoding::Unorm,
        Encoding::Signed if is_normalised => Encoding::Snorm,
        encoding => encoding,
    };
    Ok((Format::new(encoding, scalar.bits, channels), extent))
}
