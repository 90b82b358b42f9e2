//! Asks for memory ahead of its use. A game's frame leaves little of the library's in the caches, and
//! one wait for it takes as long as a thousand instructions.

const LINE: usize = 64;
/// The processor's own fetching ahead stops at the end of each page.
const PAGE: usize = 4096;
/// The processor finds the rest of a longer run by itself.
const MOST_LINES: usize = 12;

/// Only a hint, which changes no result.
#[inline(always)]
pub(crate) fn fetch<T: ?Sized>(value: &T) {
    fetch_bytes(std::ptr::from_ref(value).cast(), size_of_val(value));
}

/// The same for a value that lies in an array: fetches as many bytes, some way further on.
#[inline(always)]
pub(crate) fn fetch_beyond<T>(value: &T) {
    for line in 0..size_of::<T>().div_ceil(LINE) {
        branches::prefetch_read_data::<_, 0>(
            std::ptr::from_ref(value).cast::<u8>().wrapping_add(PAGE + line * LINE),
        );
    }
}

#[inline(always)]
fn fetch_bytes(start: *const u8, size: usize) {
    if size > 0 {
        for line in 0..size.div_ceil(LINE).min(MOST_LINES) {
            branches::prefetch_read_data::<_, 0>(start.wrapping_add(line * LINE));
        }
        branches::prefetch_read_data::<_, 0>(start.wrapping_add(size.min(MOST_LINES * LINE) - 1));
    }
}

/// The same for the first `count` of some values.
#[inline(always)]
pub(crate) fn fetch_first<T>(values: &[T], count: usize) {
    fetch(&values[..count.min(values.len())]);
}

/// Does `work` on each item in turn. Two turns earlier `far` may fetch what the item points to, and
/// one turn earlier `near` may fetch what that points to.
#[inline(always)]
pub(crate) fn pipe<T>(
    items: impl Iterator<Item = T>,
    far: impl Fn(&T),
    near: impl Fn(&T),
    mut work: impl FnMut(T),
) {
    let (mut items, mut next, mut later) = (items.fuse(), None, None);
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
            super::pipe(0..count, |&it| note(0, it), |&it| note(1, it), |it| note(2, it));
            let mut log = log.into_inner();
            assert!(log.iter().filter(|it| it.1 == 2).map(|it| it.0).eq(0..count));
            log.sort_by_key(|it| it.0);
            assert!(log.into_iter().eq((0..count).flat_map(|it| [(it, 0), (it, 1), (it, 2)])));
        }
    }
}
