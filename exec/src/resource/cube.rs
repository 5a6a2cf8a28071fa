//! The faces of a cube (5.3.8, 7.18.7 and 7.18.12).

/// One face: the axes of a direction that become its U, V and depth, each with a sign.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub layer: u32,
    axes: [(usize, f64); 3],
}

const FACES: [[(usize, f64); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
];

impl Face {
    /// The face that a direction points at. Z wins a tie, and then Y.
    pub fn toward(direction: [f64; 3]) -> Self {
        let [x, y, z] = direction.map(f64::abs);
        let axis = match (z >= x && z >= y, y >= x) {
            (true, _) => 2,
            (false, true) => 1,
            (false, false) => 0,
        };
        let layer = 2 * axis + usize::from(direction[axis] < 0.0);
        Self {
            layer: layer as u32,
            axes: FACES[layer],
        }
    }

    fn turn(self, vector: [f64; 3]) -> [f64; 3] {
        self.axes.map(|(axis, sign)| vector[axis] * sign)
    }

    /// Where a direction meets the face, from 0 to 1.
    pub fn project(self, direction: [f64; 3]) -> [f64; 3] {
        let [u, v, depth] = self.turn(direction);
        let on_face = |side: f64| match side / depth {
            ratio if ratio.is_nan() => 0.5,
            ratio => ratio.clamp(-1.0, 1.0) * 0.5 + 0.5,
        };
        [on_face(u), on_face(v), 0.0]
    }

    /// How fast that place moves when the direction does.
    pub fn project_gradient(self, direction: [f64; 3], gradient: [f64; 3]) -> [f64; 3] {
        let ([u, v, depth], [du, dv, d_depth]) = (self.turn(direction), self.turn(gradient));
        let rate = |side, d_side| 0.5 * (depth * d_side - side * d_depth) / (depth * depth);
        [rate(u, du), rate(v, dv), 0.0]
    }

    /// The face and texel that lie at a texel's place, which may be one beyond an edge. Beyond a
    /// corner there is none.
    pub fn texel(self, [x, y]: [i64; 2], size: u32) -> Option<(u32, [u32; 2])> {
        let size = i64::from(size);
        match [x, y].map(|coordinate| (0..size).contains(&coordinate)) {
            [true, true] => return Some((self.layer, [x as u32, y as u32])),
            [false, false] => return None,
            _ => {}
        }
        // In half texels from the cube's centre, the texel folded over the edge lies on the
        // neighbour's plane, and half a texel below this face's.
        let [u, v] = [x, y].map(|coordinate| (2 * coordinate + 1 - size).clamp(-size, size));
        let mut centre = [0.0; 3];
        for ((axis, sign), distance) in self.axes.into_iter().zip([u, v, size - 1]) {
            centre[axis] = distance as f64 * sign;
        }
        let neighbour = Self::toward(centre);
        let [u, v, _] = neighbour.turn(centre);
        let texel = [u, v].map(|distance| ((distance as i64 + size - 1) / 2) as u32);
        Some((neighbour.layer, texel))
    }
}
