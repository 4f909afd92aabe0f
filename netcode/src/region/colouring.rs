//! Dealing regions to workers as one colours a map (Guo and Hu): a crowd lies across
//! neighbouring regions, and so is shared if neighbours have different workers.

use super::region_tree::Leaf;

/// Each leaf in turn gets the worker that has fewest of its neighbours, and then the least load.
/// In smallest-last order no leaf comes after more than five neighbours, so with six workers none
/// share one.
pub(super) fn deal(leaves: &mut [Leaf], workers: usize) {
    let beside = |leaf: &Leaf| -> Vec<usize> {
        (0..leaves.len()).filter(|&other| leaf.area.borders(&leaves[other].area)).collect()
    };
    let neighbours: Vec<_> = leaves.iter().map(beside).collect();
    let mut degrees: Vec<_> = neighbours.iter().map(|it| Some(it.len())).collect();
    let mut order = Vec::new();
    while let Some((_, next)) =
        degrees.iter().zip(0..).filter_map(|(it, i)| Some(((*it)?, i))).min()
    {
        degrees[next] = None;
        neighbours[next].iter().for_each(|&other| degrees[other] = degrees[other].map(|it| it - 1));
        order.push(next);
    }
    let (mut dealt, mut loads) = (vec![None; leaves.len()], vec![0; workers]);
    for index in order.into_iter().rev() {
        let clashes =
            |worker| neighbours[index].iter().filter(|&&it| dealt[it] == Some(worker)).count();
        let worker = (0..workers).min_by_key(|&it| (clashes(it), loads[it])).unwrap_or(0);
        loads[worker] += leaves[index].load;
        (dealt[index], leaves[index].worker) = (Some(worker), worker);
    }
}
