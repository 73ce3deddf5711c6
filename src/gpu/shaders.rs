//! The shaders' source, headed by the constants that they share with the CPU.

use crate::grow::brush::AROUND;
use crate::grow::fill::{JITTER_STEPS, LEAST_JITTER};
use crate::grow::start::START_DRAWS;
use crate::grow::walk::DRAWS_PER_WORD;
use crate::grow::{Brush, MAX_STAMPS};

/// The positions that a walk keeps for `fill` to retrace it from.
pub(super) const WAYMARKS: u32 = 128;
/// Added to a brush's offsets, so that they need no sign.
pub(super) const OFFSET_BIAS: u8 = 16;
/// A dispatch may have 65,535 workgroups in a row, so `fill` runs in rows of this many.
const GROUPS_PER_ROW: u32 = 1024;

const FILES: [&str; 9] = [
    include_str!("../../shaders/types.wgsl"),
    include_str!("../../shaders/wide.wgsl"),
    include_str!("../../shaders/random.wgsl"),
    include_str!("../../shaders/brush.wgsl"),
    include_str!("../../shaders/start.wgsl"),
    include_str!("../../shaders/walk.wgsl"),
    include_str!("../../shaders/fill.wgsl"),
    include_str!("../../shaders/tally.wgsl"),
    include_str!("../../shaders/schedule.wgsl"),
];

pub(super) fn source() -> String {
    // Four bits a direction: dx + 1, then dy + 1.
    let around = AROUND.iter().rev().fold(0, |packed, &[dx, dy]| packed << 4 | ((dx + 1) | (dy + 1) << 2) as u32);
    let constants = [
        ("AROUND", around),
        ("BRUSH_TILES", Brush::TILES as u32),
        ("DRAWS_PER_WORD", DRAWS_PER_WORD as u32),
        ("GROUPS_PER_ROW", GROUPS_PER_ROW),
        ("JITTER_STEPS", JITTER_STEPS),
        ("LEAST_JITTER", LEAST_JITTER),
        ("MAX_STAMPS", MAX_STAMPS),
        ("OFFSET_BIAS", OFFSET_BIAS.into()),
        ("START_DRAWS", START_DRAWS),
        ("WAYMARKS", WAYMARKS),
    ];
    constants.map(|(name, value)| format!("const {name} = {value}u;\n")).concat() + &FILES.concat()
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::super::layout::{Batch, Control, Layer, Node, SLOT_BYTES};
    use super::source;

    fn module() -> naga::Module {
        naga::front::wgsl::parse_str(&source()).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source())))
    }

    /// A struct's fields with their offsets, and its size.
    fn layout_of(name: &str) -> (Vec<(String, usize)>, usize) {
        let module = module();
        let found = module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some(name)).unwrap().1;
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
        (members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect(), *span as usize)
    }

    #[test]
    fn the_shaders_are_valid_without_any_optional_feature() {
        let checked = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module());
        checked.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source())));
    }

    #[test]
    fn structs_are_laid_out_alike_in_rust_and_wgsl() {
        macro_rules! fields {
            ($kind:ty: $($field:ident)+) => { vec![$((stringify!($field).to_owned(), offset_of!($kind, $field))),+] };
        }
        let batch = fields!(Batch: first_seed seeds first_layer jobs slots window words_per_round tallies bin_shift bin_columns output_words);
        let layer = fields!(Layer: size zone material nodes nodes_before tiles total threshold spacing blocks starts);
        let node = fields!(Node: low high start covered tiles total richest first_amount);
        let mut control = fields!(Control: live round filling next_live next_filling next_job next_amount spare);
        control.push(("lists".into(), size_of::<Control>()));
        assert_eq!(layout_of("Batch"), (batch, size_of::<Batch>()));
        assert_eq!(layout_of("Layer"), (layer, size_of::<Layer>()));
        assert_eq!(layout_of("Node"), (node, size_of::<Node>()));
        assert_eq!(layout_of("Control").0, control);
        assert_eq!(layout_of("Slot").1 as u64, SLOT_BYTES);
    }
}
