//! Which thread each lane is.
//!
//! A batch is what one machine runs at once: a group, several small groups, or some vertices or
//! pixels. It depends on nothing but the shader and the options, so neither does any result.

use std::ops::Range;

use dxil_base::{Result, bail, limits::MACHINE_SIZE};
use dxil_container::ShaderKind;

use super::lanes::{CHUNK, Lanes};
use super::registers::Registers;
use crate::Executable;
use crate::code::Space;
use crate::resource::{Invocation, Launch};

/// Enough lanes that decoding an instruction costs little beside running it.
const WANTED_LANES: usize = 256;

/// Lanes of more bytes than this are not multiplied for speed.
const LARGE_LANE: usize = 1 << 16;

/// Direct3D's bound on each axis of a dispatch.
const MOST_GROUPS: u32 = 65_535;

/// A thread of some batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Thread {
    pub batch: u64,
    pub lane: usize,
}

pub(crate) struct Layout<'a> {
    /// The lanes of a batch, used or not.
    pub lanes: usize,
    pub wave_size: usize,
    /// The groups, vertices or pixels of the launch.
    pub items: u64,
    /// The threads in each.
    pub group_size: usize,
    pub invocations: &'a [Invocation],
    pub is_pixel: bool,
    items_per_batch: u64,
    /// The lanes from one group to the next.
    stride: usize,
    /// The dispatch of a compute shader.
    groups: Option<[u32; 3]>,
    threads: [u32; 3],
    /// By lane: its item's position in the batch, and its `SV_GroupThreadID`.
    places: Vec<(usize, [u32; 3])>,
}

impl<'a> Layout<'a> {
    pub fn new(executable: &Executable<'_>, launch: &'a Launch) -> Result<Self> {
        let (code, options, stage) = (&executable.code, &executable.options, executable.stage());
        let (groups, invocations) = match (launch, stage == ShaderKind::COMPUTE) {
            (Launch::Groups([x, y, z]), true) if *x.max(y).max(z) > MOST_GROUPS => {
                bail!(Request: "a dispatch has at most {MOST_GROUPS} groups on each axis, not {x}, {y}, {z}")
            }
            (Launch::Groups(groups), true) => (Some(*groups), &[][..]),
            (Launch::Invocations(invocations), false) => (None, &invocations[..]),
            (_, true) => bail!(Request: "a compute shader is run on groups, not on inputs"),
            (_, false) => bail!(Request: "a {stage} shader is run on inputs, not on groups"),
        };
        let items = groups.map_or(invocations.len() as u64, |groups| {
            groups.into_iter().map(u64::from).product()
        });
        let (threads, wave_size) = (executable.threads(), executable.wave_size() as usize);
        let group_size = threads.iter().product::<u32>() as usize;
        let stride = match groups {
            Some(_) if code.uses_waves => group_size.next_multiple_of(wave_size),
            _ => group_size,
        };

        let local_size = code.image(Space::Local).bytes.len();
        let is_small = Registers::lane_size(code, false) + local_size <= LARGE_LANE;
        // The checks and a trace follow one group at a time.
        let is_watched = options.needs_shadows() || options.trace.is_some();
        let most_items = match groups {
            None if is_small => WANTED_LANES,
            None => wave_size,
            Some(_) if code.threads_communicate || is_watched || !is_small => 1,
            Some(_) => (WANTED_LANES / stride).max(1),
        };
        let items_per_batch = items.clamp(1, most_items as u64);
        let lanes = (items_per_batch as usize * stride).next_multiple_of(CHUNK);
        let lane_size = Registers::lane_size(code, options.needs_shadows()) + 2 * local_size;
        MACHINE_SIZE.check(lane_size.saturating_mul(lanes))?;

        let place = |lane| {
            let thread = thread_at((lane % stride) as u32, threads, executable.has_square_quads);
            (lane / stride, thread)
        };
        Ok(Self {
            lanes,
            wave_size,
            items,
            group_size,
            invocations,
            is_pixel: stage == ShaderKind::PIXEL,
            items_per_batch,
            stride,
            groups,
            threads,
            places: (0..lanes).map(place).collect(),
        })
    }

    pub fn batches(&self) -> u64 {
        self.items.div_ceil(self.items_per_batch)
    }

    pub fn items_of(&self, batch: u64) -> Range<u64> {
        let first = batch * self.items_per_batch;
        first..self.items.min(first + self.items_per_batch)
    }

    /// The lanes that have a thread, with the helpers that fill a last quad of pixels.
    pub fn lanes_of(&self, batch: u64) -> Lanes {
        let items = self.items_of(batch);
        let count = (items.end - items.start) as usize;
        let count = count.next_multiple_of(if self.is_pixel { 4 } else { 1 });
        let firsts = (0..count).map(|item| item * self.stride);
        firsts
            .flat_map(|first| first..first + self.group_size)
            .collect()
    }

    /// The position of a lane's group, vertex or pixel in its batch.
    #[inline]
    pub fn item_in_batch(&self, lane: usize) -> usize {
        self.places[lane].0
    }

    /// That position in the launch.
    pub fn item_of(&self, thread: Thread) -> u64 {
        self.items_of(thread.batch).start + self.item_in_batch(thread.lane) as u64
    }

    /// The `SV_GroupID` of an item, in a compute shader.
    pub fn group_id(&self, item: u64) -> Option<[u32; 3]> {
        let [width, height, _] = self.groups?.map(|size| u64::from(size.max(1)));
        Some([item % width, item / width % height, item / width / height].map(|id| id as u32))
    }

    #[inline]
    pub fn thread_in_group(&self, lane: usize) -> [u32; 3] {
        self.places[lane].1
    }

    #[inline]
    pub fn flat_thread_in_group(&self, lane: usize) -> u32 {
        let ([x, y, z], [width, height, _]) = (self.thread_in_group(lane), self.threads);
        (z * height + y) * width + x
    }

    /// One axis of an `SV_DispatchThreadID`.
    #[inline]
    pub fn thread_id(&self, group: [u32; 3], lane: usize, axis: usize) -> u32 {
        group[axis] * self.threads[axis] + self.thread_in_group(lane)[axis]
    }

    /// The thread that [`Options::trace`](crate::Options::trace) names.
    pub fn find(&self, id: [u32; 3]) -> Result<Thread> {
        let counts = self.groups.unwrap_or([self.items as u32, 1, 1]);
        let [x, y, z] = [0, 1, 2].map(|axis| id[axis] / self.threads[axis]);
        if x >= counts[0] || y >= counts[1] || z >= counts[2] {
            let ([x, y, z], [width, height, depth]) =
                (id, [0, 1, 2].map(|axis| counts[axis] * self.threads[axis]));
            bail!(Request: "there is no thread {x},{y},{z} to trace among {width} by {height} by {depth}");
        }
        let [x, y, z, width, height] = [x, y, z, counts[0], counts[1]].map(u64::from);
        let item = (z * height + y) * width + x;
        let place = (
            (item % self.items_per_batch) as usize,
            [0, 1, 2].map(|axis| id[axis] % self.threads[axis]),
        );
        let lane = self.places.iter().position(|&other| other == place);
        Ok(Thread {
            batch: item / self.items_per_batch,
            lane: lane.unwrap_or_default(),
        })
    }
}

/// The thread in the lane at some position of its group.
fn thread_at(position: u32, [width, height, _]: [u32; 3], has_square_quads: bool) -> [u32; 3] {
    let (x, row) = match has_square_quads {
        true => {
            let (quad, corner, quads_across) = (position / 4, position % 4, width / 2);
            let (x, row) = (quad % quads_across * 2, quad / quads_across * 2);
            (x + corner % 2, row + corner / 2)
        }
        false => (position % width, position / width),
    };
    [x, row % height, row / height]
}
