predicate csp_no_overlap_2d(array[int] of var int: xs, array[int] of var int: ys,
                            array[int] of var int: widths, array[int] of var int: heights);

% Here a rectangle without area may not lie inside another.
predicate fzn_diffn(array[int] of var int: xs, array[int] of var int: ys,
                    array[int] of var int: widths, array[int] of var int: heights) =
  let {
    set of int: solid = {one | one in index_set(xs) where lb(widths[one]) > 0 /\ lb(heights[one]) > 0};
  } in csp_no_overlap_2d([xs[one] | one in solid], [ys[one] | one in solid],
                         [widths[one] | one in solid], [heights[one] | one in solid]) /\
  forall(one, other in index_set(xs) where one < other /\ not (one in solid /\ other in solid))(
    xs[one] + widths[one] <= xs[other] \/ xs[other] + widths[other] <= xs[one] \/
    ys[one] + heights[one] <= ys[other] \/ ys[other] + heights[other] <= ys[one]
  );
