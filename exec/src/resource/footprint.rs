//! The level of detail that a pixel's footprint on a texture asks for (7.18.11).

/// The ellipse that a pixel covers.
pub(super) struct Footprint {
    /// The level of detail, before any bias or clamp.
    pub lod: f64,
    /// How many taps are spread along the major axis.
    pub taps: u32,
    /// The major axis, in texels of the largest mip.
    pub major: [f64; 2],
}

impl Footprint {
    /// A footprint with no direction.
    pub fn round(lod: f64) -> Self {
        Self {
            lod,
            taps: 1,
            major: [0.0; 2],
        }
    }

    /// The footprint of gradients that count texels. `most_taps` is 1 for an isotropic filter.
    pub fn new(dx: [f64; 3], dy: [f64; 3], most_taps: u32) -> Self {
        let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let (xx, xy, yy) = (dot(dx, dx), dot(dx, dy), dot(dy, dy));
        // The squares of the ellipse's axes are the eigenvalues of [xx xy; xy yy]. Parallel
        // gradients span no ellipse, and are taken as they are.
        let area_squared = xx * yy - xy * xy;
        let is_skewed = xy != 0.0 && area_squared > 0.0 && area_squared.is_finite();
        let major_squared = match is_skewed {
            true => (xx + yy + libm::sqrt((xx - yy) * (xx - yy) + 4.0 * xy * xy)) / 2.0,
            false => xx.max(yy),
        };
        let major = libm::sqrt(major_squared);
        if most_taps <= 1 || major == 0.0 || !major.is_finite() {
            return Self::round(libm::log2(major));
        }

        let minor = (libm::sqrt(area_squared.max(0.0)) / major).max(major / f64::from(most_taps));
        let ratio = major / minor.max(1.0);
        let (of_dx, of_dy) = match (is_skewed, xx > yy) {
            (true, true) => (major_squared - yy, xy),
            (true, false) => (xy, major_squared - xx),
            (false, true) => (1.0, 0.0),
            (false, false) => (0.0, 1.0),
        };
        let axis = [0, 1].map(|side| of_dx * dx[side] + of_dy * dy[side]);
        let scale = major / libm::hypot(axis[0], axis[1]);
        Self {
            lod: libm::log2(minor),
            taps: (libm::ceil(ratio) as u32).clamp(1, most_taps),
            major: axis.map(|side| side * scale),
        }
    }
}
