//! Asks for memory ahead of its use. A game's frame leaves little of the library's in the caches, and
//! one wait for it takes as long as a thousand instructions. These are hints, which change no result.

const LINE: usize = 64;
/// The processor finds the rest of a longer run by itself.
const MOST_LINES: usize = 16;
/// How many items ahead [`fetch_ahead`] looks, and how many bytes of that item it fetches.
const AHEAD: usize = 8;
const FRONT: usize = 3 * LINE;

#[inline(always)]
pub(crate) fn fetch<T: ?Sized>(value: &T) {
    fetch_bytes(std::ptr::from_ref(value).cast(), size_of_val(value).min(MOST_LINES * LINE));
}

/// For an item of an array that is being walked: fetches the front of a later one.
#[inline(always)]
pub(crate) fn fetch_ahead<T>(item: &T, stride: usize) {
    fetch_bytes(std::ptr::from_ref(item).cast::<u8>().wrapping_add(AHEAD * stride), FRONT);
}

#[inline(always)]
fn fetch_bytes(start: *const u8, size: usize) {
    for line in 0..size.div_ceil(LINE) {
        branches::prefetch_read_data::<_, 0>(start.wrapping_add(line * LINE));
    }
}

/// Does `work` on each item in turn. Two turns earlier `far` may fetch what the item points to, and
/// one turn earlier `near` may fetch what that points to.
#[inline(always)]
pub(crate) fn pipeline<T>(
    items: impl Iterator<Item = T>,
    far: impl Fn(&T),
    near: impl Fn(&T),
    mut work: impl FnMut(T),
) {
    let mut items = items.fuse();
    let mut next = None;
    let mut later = None;
    loop {
        let new = items.next().inspect(&far);
        later.iter().for_each(&near);
        match std::mem::replace(&mut next, std::mem::replace(&mut later, new)) {
            Some(item) => work(item),
            None if next.is_none() && later.is_none() => return,
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    #[test]
    fn each_item_passes_each_stage_once_and_in_order() {
        for count in 0..5 {
            let log = RefCell::new(Vec::new());
            let note = |stage, item| log.borrow_mut().push((item, stage));
            super::pipeline(0..count, |&it| note(0, it), |&it| note(1, it), |it| note(2, it));
            let mut log = log.into_inner();
            assert!(log.iter().filter(|it| it.1 == 2).map(|it| it.0).eq(0..count));
            log.sort_by_key(|it| it.0);
            assert!(log.into_iter().eq((0..count).flat_map(|it| [(it, 0), (it, 1), (it, 2)])));
        }
    }
}
