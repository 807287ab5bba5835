include "fzn_bin_packing_load.mzn";

predicate fzn_bin_packing_capa(array[int] of int: capacities, array[int] of var int: bins, array[int] of int: sizes) =
  let {
    array[index_set(capacities)] of var 0..sum(sizes): loads;
  } in forall(bin in index_set(loads))(loads[bin] <= capacities[bin]) /\ fzn_bin_packing_load(loads, bins, sizes);
