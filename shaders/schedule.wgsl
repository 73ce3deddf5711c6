// Keeps the slots busy. Each round lists the slots that still have work, so that the next one runs no idle threads
// and a long walk holds up nothing but its own job.

@compute @workgroup_size(WALK_THREADS)
fn advance(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= control.live {
        return;
    }
    let index = select(control.lists[control.round % 2u * batch.slots + id.x], id.x, control.round == 0u);
    var slot = slots[index];
    if slot.state == IDLE {
        slot.job = atomicAdd(&control.next_job, 1u);
        if slot.job >= batch.jobs {
            return;
        }
        slot.serial = 0u;
        slot.state = PLACING;
    }
    let layer = layer_of(slot.job);
    if slot.state == PLACING {
        place(&slot, layer);
    }
    if slot.state == WALKING {
        walk(index, &slot, layer);
    }
    if slot.state >= FILLING {
        control.lists[2u * batch.slots + atomicAdd(&control.next_filling, 1u)] = index;
    }
    control.lists[(control.round + 1u) % 2u * batch.slots + atomicAdd(&control.next_live, 1u)] = index;
    slots[index] = slot;
}

// Sizes this round's `fill` and the next round's `advance`.
@compute @workgroup_size(1)
fn schedule() {
    control.live = atomicExchange(&control.next_live, 0u);
    control.filling = atomicExchange(&control.next_filling, 0u);
    control.round++;
    let rows = (control.filling + GROUPS_PER_ROW - 1u) / GROUPS_PER_ROW;
    dispatches = array((control.live + WALK_THREADS - 1u) / WALK_THREADS, 1u, 1u, min(control.filling, GROUPS_PER_ROW), rows, 1u);
}
