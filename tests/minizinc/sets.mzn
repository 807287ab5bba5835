array[1..3] of var set of 1..5: team;
var 1..5: captain;
constraint forall(i in 1..3)(card(team[i]) = 2);
constraint forall(i, j in 1..3 where i < j)(card(team[i] intersect team[j]) <= 1);
constraint team[1] union team[2] subset 1..4 /\ captain in team[1] diff team[3] /\ 5 in team[3];
solve satisfy;
