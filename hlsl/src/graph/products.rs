//! Restores `mul` of a matrix and a vector, from the chain of multiplications and additions that
//! computes each lane.

use super::{BinaryOp, Graph, NodeId, Nodes, Op};
use crate::types::Ty;

/// A lane of a matrix times a factor, or times 1.
#[derive(Clone, Copy)]
struct Term {
    matrix: NodeId,
    lane: usize,
    factor: Option<NodeId>,
}

pub(super) fn restore(graph: &mut Graph) {
    if !graph
        .ids()
        .any(|id| matches!(graph[id].ty, Ty::Matrix { .. }))
    {
        return;
    }
    // From the end, so that a whole chain is met before its first links.
    for id in graph.ids().rev() {
        if graph[id].ty.is_scalar() && graph.scalar(id).is_float() {
            let product = terms(graph, id).and_then(|terms| product(graph, id, &terms));
            product.into_iter().for_each(|lane| graph.replace(id, lane));
        }
    }
    graph.resolve_all();
}

/// Each way to read a product as a term.
fn readings(graph: &Graph, left: NodeId, right: NodeId) -> impl Iterator<Item = Term> {
    [(left, right), (right, left)]
        .into_iter()
        .filter_map(|(element, factor)| term(graph, element, Some(factor)))
}

fn term(graph: &Graph, element: NodeId, factor: Option<NodeId>) -> Option<Term> {
    let (matrix, lane) = graph.as_lane(element)?;
    matches!(graph[matrix].ty, Ty::Matrix { .. }).then_some(Term {
        matrix,
        lane,
        factor,
    })
}

/// The terms of a sum, all of one matrix, the first of the chain first.
fn terms(graph: &Graph, mut sum: NodeId) -> Option<Vec<Term>> {
    let mut links: Vec<Vec<Term>> = Vec::new();
    while links.len() < 4 {
        if let Some([left, right]) = graph.operands(sum, Op::Binary(BinaryOp::Multiply)) {
            links.push(readings(graph, left, right).collect());
            let of_matrix = |matrix| {
                let pick =
                    |link: &Vec<Term>| link.iter().copied().find(|term| term.matrix == matrix);
                links.iter().rev().map(pick).collect::<Option<Vec<_>>>()
            };
            return links[0]
                .iter()
                .find_map(|term| of_matrix(term.matrix))
                .filter(|terms| terms.len() > 1);
        }
        let link: Vec<Term>;
        (link, sum) = match graph.operands(sum, Op::Intrinsic("mad")) {
            Some([left, right, rest]) => (readings(graph, left, right).collect(), rest),
            // What is left of a `mad` with 1.
            None => {
                let [left, right] = graph
                    .operands(sum, Op::Binary(BinaryOp::Add))
                    .filter(|_| links.is_empty())?;
                let lone = |element, rest| Some((vec![term(graph, element, None)?], rest));
                lone(right, left).or_else(|| lone(left, right))?
            }
        };
        links.push(Some(link).filter(|link| !link.is_empty())?);
    }
    None
}

/// The lane of a `mul` that has these terms.
fn product(graph: &mut Graph, sum: NodeId, terms: &[Term]) -> Option<NodeId> {
    let mut matrix = terms[0].matrix;
    let Ty::Matrix {
        scalar,
        rows,
        columns,
    } = graph[matrix].ty
    else {
        return None;
    };
    let (first, count, stride) = (terms[0].lane, terms.len(), usize::from(columns));
    let steps_by = |step: usize| {
        terms
            .iter()
            .enumerate()
            .all(|(at, term)| term.lane == first + at * step)
    };
    let is_row = first % stride == 0 && count <= stride && steps_by(1);
    if !is_row && (first >= stride || !steps_by(stride)) {
        return None;
    }
    let (lane, length, width) = match is_row {
        true => (first / stride, columns, rows),
        false => (first, rows, columns),
    };
    graph.move_to(sum);
    let mut width = usize::from(width);
    if count < length.into() {
        // A fourth row or column goes too, unless it is what is wanted.
        width = if lane < 3 { width.min(3) } else { width };
        let (rows, columns) = if is_row {
            (width as u8, count as u8)
        } else {
            (count as u8, width as u8)
        };
        matrix = graph.pure(
            Op::Truncate,
            Ty::Matrix {
                scalar,
                rows,
                columns,
            },
            &[matrix],
        );
    }
    let one = graph.constant(scalar, scalar.float_bits(1.0));
    let factors: Nodes = terms
        .iter()
        .map(|term| term.factor.unwrap_or(one))
        .collect();
    let vector = graph.pack(&factors);
    let args = if is_row {
        [matrix, vector]
    } else {
        [vector, matrix]
    };
    let result = graph.pure(Op::Call("mul"), Ty::vector(scalar, width), &args);
    Some(graph.lane(result, lane))
}
