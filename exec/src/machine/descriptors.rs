//! From a handle to its descriptor.

use dxil_base::error;
use dxil_container::ResourceKind;
use rustc_hash::FxHashMap;

use super::{Device, Machine, Stop};
use crate::Wanted;
use crate::check::Subject;
use crate::code::Component;
use crate::describe::name_of;
use crate::resource::{self, Descriptor, Sampler, View};

/// The descriptors that have been reached and found fit, by the bits of their handles.
#[derive(Default)]
pub(super) struct Descriptors(FxHashMap<u64, Descriptor>);

/// Lanes that follow one another mostly have the same handle.
pub(super) struct Recent<T>(Option<(u64, T)>);

impl<T> Recent<T> {
    pub const NONE: Self = Self(None);

    #[inline(always)]
    pub fn get(
        &mut self,
        handle: u64,
        find: impl FnOnce(u64) -> Result<T, Stop>,
    ) -> Result<&T, Stop> {
        if self.0.as_ref().is_some_and(|(known, _)| *known != handle) {
            self.0 = None;
        }
        match &mut self.0 {
            Some((_, found)) => Ok(found),
            none => Ok(&none.insert((handle, find(handle)?)).1),
        }
    }
}

impl Machine<'_> {
    pub(super) fn view(&mut self, handle: u64, device: &mut Device<'_, '_>) -> Result<View, Stop> {
        match self.descriptor(handle, device)? {
            Descriptor::View(view) => Ok(view),
            _ => Err(error!("a sampler is used as a buffer or texture").into()),
        }
    }

    pub(super) fn sampler(
        &mut self,
        handle: u64,
        device: &mut Device<'_, '_>,
    ) -> Result<Sampler, Stop> {
        match self.descriptor(handle, device)? {
            Descriptor::Sampler(sampler) => Ok(sampler),
            _ => Err(error!("a buffer or texture is used as a sampler").into()),
        }
    }

    fn descriptor(&mut self, handle: u64, device: &mut Device<'_, '_>) -> Result<Descriptor, Stop> {
        if let Some(&known) = self.descriptors.0.get(&handle) {
            return Ok(known);
        }
        let (index, shader) = (handle as u32, self.executable.shader);
        let range = self.code.range((handle >> 32) as u32);
        let Some((range, ty)) = range.and_then(|range| Some((range, range.ty?))) else {
            return Err(error!("the shader uses a handle that names no resource").into());
        };
        let element = index.wrapping_sub(range.first_index());
        if element >= range.size || index < range.first_index() {
            let name = name_of(shader, range);
            let message =
                error!(Request: "the shader uses {name}[{element}], which is past its end");
            return Err(message.into());
        }
        let (slot, resource) = (range.slot(index), range.resource);
        if device.bindings().get(slot).is_none() {
            device.supply(&Wanted { slot, ty, resource })?;
        }

        let bindings = device.bindings();
        let mut descriptor = match resource::fitting(bindings, slot, &ty) {
            Ok(descriptor) => descriptor,
            Err(fault) => {
                // It is more use to hear of all that is wrong at once.
                resource::check(shader, bindings)?;
                return Err(match resource {
                    Some(_) => {
                        error!(Request: "{}[{element}] ({slot}): {fault}", name_of(shader, range))
                    }
                    None => error!(Request: "{slot}: {fault}"),
                }
                .into());
            }
        };
        if let Descriptor::View(view) = &mut descriptor {
            if view.stride == 0 {
                view.stride = ty.stride;
            }
            // A tbuffer is bound as a typed buffer, and read as rows whatever its format.
            if ty.kind == ResourceKind::TBUFFER {
                view.kind = ResourceKind::CBUFFER;
            }
        }
        self.descriptors.0.insert(handle, descriptor);
        Ok(descriptor)
    }

    /// Tells the checks of a handle whose index varies in a wave, and is not marked so.
    pub(super) fn check_uniformity(&mut self, handle: Component) {
        let mut first_of_wave: Option<(usize, u64)> = None;
        for lane in self.schedule.active.iter() {
            let (own, wave_size) = (self.registers.get(handle, lane), self.layout.wave_size);
            let number = (own >> 32) as u32;
            if self
                .code
                .range(number)
                .is_none_or(|range| range.is_non_uniform)
            {
                continue;
            }
            match first_of_wave {
                Some((first, other)) if first / wave_size == lane / wave_size => {
                    let events = [self.event(first), self.event(lane)];
                    if let Some(checker) = &mut self.checker
                        && other != own
                        && other >> 32 == own >> 32
                    {
                        let indices = [other as u32, own as u32];
                        return checker.varies(Subject::Range { number, indices }, events);
                    }
                }
                _ => first_of_wave = Some((lane, own)),
            }
        }
    }
}
