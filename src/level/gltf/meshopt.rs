//! Unpacks a buffer view that meshoptimizer has compressed.

use bytemuck::{cast_slice, cast_slice_mut};
use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::schema::Meshopt;

/// No mode packs more bytes than this into one, so a file cannot claim memory that it does not fill.
const BEST_RATIO: usize = 1024;

/// `None` if it is damaged. The decoders take the specification's rules for granted, so those are
/// checked here.
pub(super) fn unpack(view: &Meshopt, packed: &[u8]) -> Option<Vec<u8>> {
    let &Meshopt { count, byte_stride: stride, .. } = view;
    let size = count.checked_mul(stride).filter(|size| size / BEST_RATIO <= packed.len())?;
    let mut words = vec![0u32; size.div_ceil(4)];
    let shorts =
        |words| -> Option<&mut [u16]> { cast_slice_mut::<u32, u16>(words).get_mut(..count) };
    match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            vertexcodec::decode_vertex_buffer(cast_slice_mut(&mut words), count, stride, packed)
                .ok()
        }
        ("TRIANGLES", _) if !count.is_multiple_of(3) => return None,
        ("TRIANGLES", 2) => indexcodec::decode_index_buffer(shorts(&mut words)?, packed).ok(),
        ("TRIANGLES", 4) => indexcodec::decode_index_buffer(&mut words, packed).ok(),
        ("INDICES", 2) => indexcodec::decode_index_sequence(shorts(&mut words)?, packed).ok(),
        ("INDICES", 4) => indexcodec::decode_index_sequence(&mut words, packed).ok(),
        _ => return None,
    }?;
    // The other filters are for normals and colors.
    match (view.filter.as_deref().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(&mut words),
        ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast_slice_mut(&mut words)),
        _ => return None,
    }
    Some(cast_slice(&words)[..size].to_vec())
}
