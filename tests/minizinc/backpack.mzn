enum Item = {map, rope, stove, tent, water, radio};
array[Item] of int: weight = [2, 7, 11, 23, 9, 14];
array[Item] of int: worth = [5, 12, 21, 50, 19, 24];
array[Item] of var 0..3: taken;
constraint sum(item in Item)(weight[item] * taken[item]) <= 71;
constraint taken[stove] > 0 -> taken[water] >= 2;
solve maximize sum(item in Item)(worth[item] * taken[item]) - taken[tent] * taken[map];
