//! Layers loaded onto a device, and running batches of seeds over them.

use std::ops::Range;
use std::time::Instant;

use wgpu::BufferUsages as Usage;

use super::shaders::WAYMARKS;
use super::tables::Tables;
use super::{Batch, Gpu, layout};
use crate::Result;
use crate::grow::{Bins, Layer};

/// The host looks at the device's progress after this many rounds.
const ROUNDS_PER_SUBMISSION: u32 = 16;
/// A batch that returns its tiles is cut to about this many bytes of them.
const AMOUNT_BYTES: u64 = 64 << 20;
/// The most memory for the walkers' bitmaps. A software or integrated adapter takes it from the host.
const SCRATCH_BYTES: [u64; 2] = [64 << 20, 512 << 20];

/// The bindings of `shaders/types.wgsl`, and a buffer for reading back.
#[derive(Clone, Copy)]
enum Role {
    Batch,
    Layers,
    Table,
    Words,
    Slots,
    Scratch,
    Nodes,
    Control,
    Output,
    Dispatches,
    Readback,
}

impl Role {
    /// What `advance`, `schedule` and `fill` each use.
    const BY_STAGE: [&[Self]; 3] = [
        &[Self::Batch, Self::Layers, Self::Table, Self::Words, Self::Slots, Self::Scratch, Self::Nodes, Self::Control],
        &[Self::Control, Self::Dispatches],
        &[
            Self::Batch,
            Self::Layers,
            Self::Table,
            Self::Words,
            Self::Slots,
            Self::Scratch,
            Self::Nodes,
            Self::Control,
            Self::Output,
        ],
    ];

    fn usage(self) -> Usage {
        Usage::COPY_DST
            | match self {
                Self::Batch => Usage::UNIFORM,
                Self::Dispatches => Usage::STORAGE | Usage::INDIRECT,
                Self::Readback => Usage::MAP_READ,
                _ => Usage::STORAGE | Usage::COPY_SRC,
            }
    }
}

/// Some layers' terrain and settings on a device, with the memory for growing them.
pub struct Scene {
    gpu: Gpu,
    layers: Vec<layout::Layer>,
    /// By [`Role`]. They only ever grow. A finished batch leaves every slot idle and every bitmap clear.
    buffers: Vec<Option<wgpu::Buffer>>,
    window: u32,
}

impl Scene {
    /// Uploads the layers. Returns `None` if their terrain is too large or too rough for the device's buffers.
    pub fn new(gpu: &Gpu, layers: &[Layer]) -> Result<Option<Self>> {
        let Some(tables) = Tables::new(layers, gpu.largest_buffer()) else { return Ok(None) };
        // Hardly a blob is wider than 4.5 times the root of its tiles.
        let widest = layers.iter().map(|layer| (layer.settings().max_tiles * 20).isqrt()).max().unwrap_or(0);
        let buffers = vec![None; Role::Readback as usize + 1];
        let mut scene = Self {
            gpu: gpu.clone(),
            layers: tables.layers.clone(),
            buffers,
            window: widest.next_power_of_two().max(64),
        };
        gpu.contain(|| {
            scene.write(Role::Layers, bytemuck::cast_slice(&tables.layers));
            scene.write(Role::Table, bytemuck::cast_slice(&tables.table));
            scene.write(Role::Words, bytemuck::cast_slice(&tables.words));
            Ok(Some(scene))
        })
    }

    /// The bytes that its buffers take.
    pub fn bytes(&self) -> u64 {
        self.buffers.iter().flatten().map(wgpu::Buffer::size).sum()
    }

    /// How many seeds [`grow`](Self::grow) can take at once.
    pub fn seeds_to_grow(&self) -> u64 {
        (AMOUNT_BYTES / 4 / self.amount_words().max(1)).max(1)
    }

    /// Ample room for one seed's boxes, which have about 2.3 times the tiles of their nodes.
    fn amount_words(&self) -> u64 {
        self.layers.iter().map(|layer| u64::from(layer.nodes) * (u64::from(layer.tiles) * 3 + 64)).sum()
    }

    /// Grows all the layers for some seeds, and returns their tiles.
    pub fn grow(&mut self, seeds: Range<u64>) -> Result<Batch> {
        let spare = 2 * u64::from(self.window).pow(2);
        let words = (self.amount_words() * (seeds.end - seeds.start) + spare).min(self.gpu.largest_buffer() / 4);
        self.run(0..self.layers.len(), seeds, layout::Batch { output_words: words as u32, ..Default::default() })
    }

    /// How many seeds [`tally`](Self::tally) can take at once; 0 if the maps do not fit on the device.
    pub fn seeds_to_tally(&self, layer: usize, bins: Bins) -> u64 {
        let layout::Layer { nodes, tiles, .. } = self.layers[layer];
        let by_memory = self.gpu.largest_buffer() / size_of::<layout::Node>() as u64;
        // A bin counts its tiles in one word.
        let by_count = u64::from(u32::MAX) / u64::from(tiles).min(1 << (2 * bins.shift));
        let most_nodes = by_memory.min(by_count).min(self.gpu.tuning().batch_nodes.into());
        if bins.count() as u64 * 12 > self.gpu.largest_buffer() {
            0
        } else {
            (most_nodes / u64::from(nodes.max(1))).max(1)
        }
    }

    /// Grows one layer for some seeds, and returns only a summary of each node and maps of all their tiles.
    pub fn tally(&mut self, layer: usize, seeds: Range<u64>, bins: Bins) -> Result<Batch> {
        let (bin_shift, bin_columns, output_words) = (bins.shift, bins.columns(), bins.count() as u32);
        self.run(
            layer..layer + 1,
            seeds,
            layout::Batch { tallies: 1, bin_shift, bin_columns, output_words, ..Default::default() },
        )
    }

    fn run(&mut self, layers: Range<usize>, seeds: Range<u64>, output: layout::Batch) -> Result<Batch> {
        let gpu = self.gpu.clone();
        let (tuning, seed_count) = (gpu.tuning(), (seeds.end - seeds.start) as usize);
        let mut node_count = 0;
        let places = self.layers[layers.clone()].iter().map(|layer| {
            node_count += layer.nodes as usize * seed_count;
            (layer.nodes as usize, node_count - layer.nodes as usize * seed_count)
        });
        let places: Vec<_> = places.collect();
        let slot_scratch = 4 * u64::from(WAYMARKS + self.window * self.window / 32);
        let scratch = SCRATCH_BYTES[usize::from(gpu.adapter().is_discrete())].min(gpu.largest_buffer());
        let jobs = (layers.len() * seed_count) as u32;
        let slots = jobs.min(tuning.walkers).min((scratch / slot_scratch) as u32);
        let batch = layout::Batch {
            first_seed: [seeds.start as u32, (seeds.start >> 32) as u32],
            seeds: seed_count as u32,
            first_layer: layers.start as u32,
            jobs,
            slots,
            window: self.window,
            words_per_round: tuning.words_per_round,
            ..output
        };
        let has_amounts = batch.tallies == 0;
        let mut output_words = batch.output_words as usize * if has_amounts { 1 } else { 3 };
        let (node_bytes, output_bytes) = ((node_count * size_of::<layout::Node>()) as u64, output_words as u64 * 4);

        gpu.contain(|| {
            self.reserve(Role::Slots, u64::from(slots) * layout::SLOT_BYTES);
            self.reserve(Role::Scratch, u64::from(slots) * slot_scratch);
            let readback = self.reserve(Role::Readback, node_bytes.max(output_bytes));
            let (nodes, output) = (self.reserve(Role::Nodes, node_bytes), self.reserve(Role::Output, output_bytes));
            self.reserve(Role::Control, size_of::<layout::Control>() as u64 + 12 * u64::from(slots));
            self.write(Role::Control, bytemuck::bytes_of(&layout::Control { live: slots, ..Default::default() }));
            self.write(Role::Dispatches, bytemuck::bytes_of(&[slots.div_ceil(tuning.walk_threads), 1, 1]));
            self.write(Role::Batch, bytemuck::bytes_of(&batch));
            let commands = || gpu.device.create_command_encoder(&Default::default());
            let mut clearing = commands();
            clearing.clear_buffer(&nodes, 0, Some(node_bytes));
            clearing.clear_buffer(&output, 0, Some(if has_amounts { 0 } else { output_bytes }));
            gpu.queue.submit([clearing.finish()]);

            let began = Instant::now();
            let control = self.run_rounds(&readback)?;
            let kernel_time = began.elapsed();
            if has_amounts {
                output_words = output_words.min(control.next_amount as usize);
            }
            let nodes = gpu.read(commands(), &nodes, node_count, &readback)?;
            let output = gpu.read(commands(), &output, output_words, &readback)?;
            let batch = Batch { nodes, output, places, finished_nodes: 0, kernel_time };
            let finished_nodes = batch.count_sound(&self.layers[layers], seed_count, has_amounts);
            Ok(Batch { finished_nodes: finished_nodes.ok_or("it returned impossible nodes")?, ..batch })
        })
    }

    /// Runs rounds until no slot has work left.
    fn run_rounds(&mut self, readback: &wgpu::Buffer) -> Result<layout::Control, String> {
        let gpu = self.gpu.clone();
        let groups = [0, 1, 2].map(|stage| {
            let buffers: Vec<_> =
                Role::BY_STAGE[stage].iter().map(|&role| (role as u32, self.reserve(role, 0))).collect();
            let entries: Vec<_> = buffers
                .iter()
                .map(|(binding, buffer)| wgpu::BindGroupEntry {
                    binding: *binding,
                    resource: buffer.as_entire_binding(),
                })
                .collect();
            let layout = &gpu.stages[stage].get_bind_group_layout(0);
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
        });
        let (control, dispatches) = (self.reserve(Role::Control, 0), self.reserve(Role::Dispatches, 0));
        let mut rounds = 0;
        loop {
            let mut commands = gpu.device.create_command_encoder(&Default::default());
            let mut pass = commands.begin_compute_pass(&Default::default());
            for _ in 0..ROUNDS_PER_SUBMISSION {
                for (stage, sized_at) in [Some(0), None, Some(12)].into_iter().enumerate() {
                    pass.set_pipeline(&gpu.stages[stage]);
                    pass.set_bind_group(0, &groups[stage], &[]);
                    match sized_at {
                        Some(offset) => pass.dispatch_workgroups_indirect(&dispatches, offset),
                        None => pass.dispatch_workgroups(1, 1, 1),
                    }
                }
            }
            drop(pass);
            rounds += ROUNDS_PER_SUBMISSION;
            match gpu.read::<layout::Control>(commands, &control, 1, readback)?[0] {
                state if state.round != rounds => return Err("it skipped work".into()),
                state if state.live == 0 => return Ok(state),
                _ => {}
            }
        }
    }

    /// The role's buffer, replaced by a cleared one if it is too small.
    fn reserve(&mut self, role: Role, bytes: u64) -> wgpu::Buffer {
        let buffer = &mut self.buffers[role as usize];
        buffer.take_if(|buffer| buffer.size() < bytes);
        buffer.get_or_insert_with(|| self.gpu.buffer(bytes, role.usage())).clone()
    }

    fn write(&mut self, role: Role, bytes: &[u8]) {
        let buffer = self.reserve(role, bytes.len() as u64);
        self.gpu.queue.write_buffer(&buffer, 0, bytes);
    }
}
