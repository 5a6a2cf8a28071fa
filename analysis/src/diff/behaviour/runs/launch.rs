//! The threads, vertices or pixels of a scenario, and their inputs.

use super::Setup;
use super::number::{Class, NumberType};
use super::scenario::{Role, Scenario, gene};
use crate::diff::behaviour::Comparison;
use dxil_container::{InterpolationMode, SemanticKind, ShaderKind};
use dxil_exec::resource::{Invocation, Launch, Semantic};
use dxil_shader::metadata::SignatureElement;
use dxil_shader::semantics::SignatureKind;

/// Vertices or pixels in a run: a wave of the usual size.
pub(super) const INVOCATIONS: usize = 32;
const QUAD: usize = 4;
/// Direct3D's bound on the rows of a signature.
const MOST_ROWS: usize = 32;
/// The most threads that are launched so that groups of two sizes cover the same ones.
const MOST_THREADS: u64 = 4096;
/// Groups are added until there are so many threads.
pub(super) const ENOUGH_THREADS: u32 = 64;

/// One row of an input or output, with its name on each side that has it.
pub(super) struct Row<'a> {
    pub names: [Option<Semantic>; 2],
    /// The old side's, if it has one.
    pub element: &'a SignatureElement,
    /// Its name as that side spells it.
    pub label: String,
}

pub(super) fn rows<'a>(comparison: &Comparison<'a>, signature: SignatureKind) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for pair in comparison
        .pairing
        .elements
        .iter()
        .filter(|pair| pair.signature == signature)
    {
        let elements = [0, 1].map(|side| comparison.element(side, pair));
        for row in 0..MOST_ROWS {
            let semantics = [0, 1].map(|side| {
                let element = elements[side]?;
                let name =
                    String::from_utf8_lossy(&comparison.programs[side].module()[element.name]);
                Some((element, name, *element.row_indices(element.kind).get(row)?))
            });
            let Some((element, name, index)) = semantics.iter().flatten().next() else {
                break;
            };
            rows.push(Row {
                label: format!("{name}{index}"),
                element,
                names: (semantics.each_ref()).map(|semantic| {
                    semantic
                        .as_ref()
                        .map(|(_, name, index)| Semantic::new(name, *index))
                }),
            });
        }
    }
    rows
}

/// The threads in each axis of which a whole number of either side's groups is made.
pub(super) fn common_threads(threads: [[u32; 3]; 2]) -> Option<[u32; 3]> {
    let multiple = |axis: usize| {
        let [old, new] = threads.map(|threads| u64::from(threads[axis].max(1)));
        (old..=MOST_THREADS)
            .step_by(old as usize)
            .find(|count| count.is_multiple_of(new))
    };
    let common = [multiple(0)?, multiple(1)?, multiple(2)?];
    (common.iter().product::<u64>() <= MOST_THREADS).then(|| common.map(|count| count as u32))
}

impl Setup<'_> {
    /// By side.
    pub(super) fn launches(&self, scenario: &Scenario) -> [Launch; 2] {
        if self.stage != ShaderKind::COMPUTE {
            return self.invocations(scenario).map(Launch::Invocations);
        }
        let mut random = scenario.random(gene(3, 0));
        let mut threads = self.threads;
        let mut doublings = u32::from(random.one_in(3));
        doublings += (ENOUGH_THREADS / threads.iter().product::<u32>())
            .max(1)
            .ilog2()
            .min(3);
        for _ in 0..doublings {
            let axis = if self.threads[1] > 1 || self.lanes == 1 {
                random.pick(&[0, 0, 1, 1, 2])
            } else {
                0
            };
            threads[axis] *= 2;
        }
        self.group_sizes
            .map(|size| Launch::Groups([0, 1, 2].map(|axis| threads[axis] / size[axis].max(1))))
    }

    fn invocations(&self, scenario: &Scenario) -> [Vec<Invocation>; 2] {
        let mut invocations = [(); 2].map(|()| vec![Invocation::default(); INVOCATIONS]);
        for (number, row) in (0..).zip(&self.inputs) {
            let values = self.values_of(row.element, scenario, gene(4, number));
            for (name, invocations) in row.names.iter().zip(&mut invocations) {
                for (name, (invocation, value)) in
                    name.iter().cycle().zip(invocations.iter_mut().zip(&values))
                {
                    invocation.inputs.insert(name.clone(), *value);
                }
            }
        }
        for (number, name) in (0..).zip(&self.system_values) {
            let value = [scenario.random(gene(5, number)).below(4) as f64; 4];
            for invocation in invocations.iter_mut().flatten() {
                invocation.inputs.entry(name.clone()).or_insert(value);
            }
        }
        invocations
    }

    /// For each invocation. The pixels of a quad lie close together, as those of a triangle do.
    fn values_of(
        &self,
        element: &SignatureElement,
        scenario: &Scenario,
        gene: u64,
    ) -> Vec<[f64; 4]> {
        let mut random = scenario.random(gene);
        let ty = NumberType::of_component(element.component_type);
        let class = ty.class;
        let spread = scenario.spread(&mut random, class, Role::Data);
        let is_pixel = self.stage == ShaderKind::PIXEL;
        let is_flat = class != Class::Float || element.interpolation == InterpolationMode::CONSTANT;
        let slope = if is_flat {
            0.0
        } else {
            (spread.high - spread.low) * random.pick(&[0.01, 0.04, 0.15])
        };
        // Some shaders load a texel at their position, and some divide it into large tiles.
        let scale = random.pick(&[1, 1, 40]);
        let [width, height] = scenario.screen().map(|length| scale * length as usize / 2);
        let mut values = Vec::with_capacity(INVOCATIONS);
        while values.len() < INVOCATIONS {
            let mut draw = || spread.draw(&mut random, &self.hints);
            let mut corner = [draw(), draw(), draw(), draw()];
            let mut steps = [(); 2].map(|()| [(); 4].map(|()| random.between(0.0, slope)));
            match element.kind {
                SemanticKind::POSITION if is_pixel => {
                    let [x, y] =
                        [width, height].map(|quads| (2 * random.below(quads)) as f64 + 0.5);
                    corner = [x, y, random.between(0.05, 0.95), random.between(0.5, 8.0)];
                    steps = [[1.0, 0.0, 0.002, 0.01], [0.0, 1.0, 0.003, 0.02]];
                }
                SemanticKind::VERTEX_ID => corner[0] = values.len() as f64,
                SemanticKind::IS_FRONT_FACE => corner[0] = random.below(2) as f64,
                SemanticKind::ARBITRARY => {}
                _ if class != Class::Float => corner[0] = random.below(4) as f64,
                _ => {}
            }
            for lane in 0..if is_pixel { QUAD } else { 1 } {
                let (across, down) = ((lane % 2) as f64, (lane / 2) as f64);
                let at = |column: usize| {
                    corner[column] + across * steps[0][column] + down * steps[1][column]
                };
                values.push([0, 1, 2, 3].map(|column| match class {
                    Class::Float => f64::from(at(column) as f32),
                    Class::Signed => ty.fitted(f64::from(at(column) as i64 as i32)),
                    _ => ty.fitted(f64::from(at(column) as i64 as u32)),
                }));
            }
        }
        values
    }
}
