//! The movement pass.
//!
//! Bodies stand still within an increment and packets do not affect each other. So a block of packets is taken
//! through all its sub-pulses at once, in vector registers, with the operations of the plain loop in the same order.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use rust_decimal::Decimal;

use super::list::{GONE, Packets, Positions};
use crate::Result;
use crate::logistics::decimal::{self, OrOverflow};
use crate::logistics::{Point, Pulses, Seconds, World};

/// Enough independent packets to keep the square-root unit busy.
const BLOCK: usize = 32;
const ROWS_A_TASK: usize = 128 * BLOCK;
/// With more sub-pulses than this, as in a forecast, one block is work enough for a task.
const LONG_FLIGHT: i64 = 4_096;
/// Sub-pulses between looks at whether a whole block has ended.
const PULSES_A_LOOK: i64 = 64;

/// Where the packets would be after some sub-pulses, and which would not fly on.
pub(crate) struct Flight {
    pub(super) positions: Positions,
    /// In order of row.
    pub(super) endings: Vec<Ending>,
}

#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub row: usize,
    /// The sub-pulse, from 0.
    pub pulse: i64,
    pub end: End,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Lost,
    Stalled,
    Arrived,
}

/// Where a route leads. One that leads nowhere has NaN for a point, which ends its packets in their first sub-pulse.
#[derive(Clone, Copy)]
struct Target {
    point: Point,
    end: End,
}

const NOWHERE: Point = Point::new(f64::NAN, f64::NAN);

impl World {
    /// Works out a flight, changing nothing but caches.
    pub(crate) fn fly(&mut self, pulses: Pulses) -> Result<Flight> {
        let colonies = self.packets.destinations.iter().map(|id| self.colonies.get(id));
        let targets = std::iter::once(None).chain(colonies).map(|colony| {
            match colony.map(|colony| self.chart.position_of(colony.body)) {
                None => Target { point: NOWHERE, end: End::Lost },
                Some(Point::ORIGIN) => Target { point: NOWHERE, end: End::Stalled },
                Some(point) => Target { point, end: End::Arrived },
            }
        });
        let targets: Vec<_> = targets.collect();
        self.packets.fly(&targets, pulses)
    }
}

impl Packets {
    fn fly(&mut self, targets: &[Target], pulses: Pulses) -> Result<Flight> {
        if self.stride_length != pulses.length {
            self.strides.clear();
            self.stride_length = pulses.length;
        }
        let new_strides = self.strides_from(self.strides.len(), pulses.length)?;
        self.strides.extend(new_strides);
        let last_strides = if pulses.rest.0 > 0 { Some(self.strides_from(0, pulses.rest)?) } else { None };

        let mut positions = std::mem::take(&mut self.spare);
        for column in [&mut positions.x, &mut positions.y] {
            column.resize(self.routes.len(), 0.0);
        }
        let pass = Pass { packets: self, targets, full_pulses: pulses.count, last_strides: last_strides.as_deref() };
        let level = Level::new();
        let rows = if pulses.count > LONG_FLIGHT { BLOCK } else { ROWS_A_TASK };
        let tasks = positions.x.par_chunks_mut(rows).zip(positions.y.par_chunks_mut(rows)).enumerate();
        let endings = tasks.map(|(task, (x, y))| dispatch!(level, _ => pass.rows(task * rows, x, y)));
        let endings = endings.with_max_len(4).collect::<Vec<_>>().concat();
        Ok(Flight { positions, endings })
    }

    /// The km that each row from `first` on covers in a sub-pulse.
    fn strides_from(&self, first: usize, length: Seconds) -> Result<Vec<f64>> {
        let stride = |row: usize| match self.routes[row] {
            GONE => Some(0.0),
            _ => self.records[row].speed.checked_mul(Decimal::from(length.0)).map(decimal::to_f64),
        };
        let rows = (first..self.routes.len()).into_par_iter().with_min_len(ROWS_A_TASK);
        let strides: Vec<_> = rows.map(|row| stride(row).unwrap_or(f64::NAN)).collect();
        match strides.iter().position(|km| km.is_nan()) {
            Some(index) => {
                None.or_overflow(&format!("the distance that packet {} flies", self.records[first + index].id))
            }
            None => Ok(strides),
        }
    }
}

struct Pass<'a> {
    packets: &'a Packets,
    targets: &'a [Target],
    full_pulses: i64,
    last_strides: Option<&'a [f64]>,
}

type Lanes = [f64; BLOCK];

struct Block {
    x: Lanes,
    y: Lanes,
    target_x: Lanes,
    target_y: Lanes,
    /// 1 while every stride has fallen short of the target, then 0.
    flying: [i64; BLOCK],
    /// How many strides did.
    flown: [i64; BLOCK],
}

impl Pass<'_> {
    #[inline(always)]
    fn rows(&self, first: usize, x: &mut [f64], y: &mut [f64]) -> Vec<Ending> {
        let mut endings = Vec::new();
        let ((blocks_x, rest_x), (blocks_y, rest_y)) = (x.as_chunks_mut::<BLOCK>(), y.as_chunks_mut::<BLOCK>());
        let mut row = first;
        // Whole blocks have a length that the compiler knows.
        for (x, y) in blocks_x.iter_mut().zip(blocks_y) {
            self.block(row, x, y, &mut endings);
            row += BLOCK;
        }
        if !rest_x.is_empty() {
            self.block(row, rest_x, rest_y, &mut endings);
        }
        endings
    }

    #[inline(always)]
    fn block(&self, first: usize, x: &mut [f64], y: &mut [f64], endings: &mut Vec<Ending>) {
        let (packets, count) = (self.packets, x.len());
        let routes = &packets.routes[first..first + count];
        for column in [&packets.positions.x[first..], &packets.positions.y[first..], &packets.strides[first..], x, y] {
            fetch_ahead(column);
        }
        fetch_ahead(routes);
        let mut block = Block {
            x: lanes(&packets.positions.x, first, count),
            y: lanes(&packets.positions.y, first, count),
            target_x: [f64::NAN; BLOCK],
            target_y: [f64::NAN; BLOCK],
            flying: [1; BLOCK],
            flown: [0; BLOCK],
        };
        for (lane, &route) in routes.iter().enumerate() {
            Point { x: block.target_x[lane], y: block.target_y[lane] } = self.targets[route as usize].point;
        }
        let strides = lanes(&packets.strides, first, count);
        for pulse in 0..self.full_pulses {
            block.pulse(&strides);
            if pulse % PULSES_A_LOOK == PULSES_A_LOOK - 1 && block.flying == [0; BLOCK] {
                break;
            }
        }
        if let Some(strides) = self.last_strides {
            block.pulse(&lanes(strides, first, count));
        }
        x.copy_from_slice(&block.x[..count]);
        y.copy_from_slice(&block.y[..count]);
        if block.flying.iter().sum::<i64>() < BLOCK as i64 {
            for (lane, &route) in routes.iter().enumerate() {
                if block.flying[lane] == 0 && route != GONE {
                    let (row, end) = (first + lane, self.targets[route as usize].end);
                    (x[lane], y[lane]) = (packets.positions.x[row], packets.positions.y[row]);
                    endings.push(Ending { row, pulse: block.flown[lane], end });
                }
            }
        }
    }
}

impl Block {
    /// Moves every lane. What a lane's position becomes after it has ended is never used.
    #[inline(always)]
    fn pulse(&mut self, strides: &Lanes) {
        for (lane, &stride) in strides.iter().enumerate() {
            let from = Point::new(self.x[lane], self.y[lane]);
            let to = Point::new(self.target_x[lane], self.target_y[lane]);
            let distance = from.distance(to);
            Point { x: self.x[lane], y: self.y[lane] } = from.toward(to, stride / distance);
            // Counting keeps the compiler from using masked stores, which are slow on AMD processors.
            self.flying[lane] &= i64::from(stride < distance);
            self.flown[lane] += self.flying[lane];
        }
    }
}

#[inline(always)]
fn lanes(column: &[f64], first: usize, count: usize) -> Lanes {
    let mut lanes = [0.0; BLOCK];
    lanes[..count].copy_from_slice(&column[first..first + count]);
    lanes
}

/// Asks for the rows a few blocks on. An increment of one sub-pulse waits mostly for memory, and this was measured
/// to save it a fifth of its time.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn fetch_ahead<T>(rows: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for row in (4 * BLOCK..5 * BLOCK).step_by(64 / size_of::<T>()) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch is a hint that may name any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(rows.as_ptr().wrapping_add(row).cast()) };
    }
}
