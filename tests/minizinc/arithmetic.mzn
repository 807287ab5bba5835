% Division truncates, and an undefined part makes the nearest condition false.
var -6..6: x;
var -3..3: y;
var -4..4: z;
constraint x div y = z \/ x mod y = z - 1 \/ (y = 0 /\ pow(z, 2) = abs(x));
constraint max([x, y, z]) - min(x * y, z) < 7;
constraint [3, -1, 2][z] != y -> x > 0;
solve satisfy;
