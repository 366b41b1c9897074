% The MAGs that are Markov and adjacency-faithful to a list of facts, as an answer set program.
% The input is that of dconnect.lp. clingo 0 --enum-mode=cautious gives the forced marks: head(X,Y) is an
% arrowhead at Y, and arrow(X,Y) has a tail at X as well. clingo 0 lists the MAGs.
{ head(X,Y) } :- v(X), v(Y), X != Y, not apart(X,Y), not apart(Y,X).
arrow(X,Y) :- head(X,Y), not head(Y,X).
bidirected(X,Y) :- head(X,Y), head(Y,X).

% Ancestral: no arrowhead points at an ancestor.
ancestor(X,Y) :- arrow(X,Y).
ancestor(X,Z) :- ancestor(X,Y), arrow(Y,Z).
:- head(Y,X), ancestor(X,Y).

% Maximal: no path of colliders, each an ancestor of an end, joins a pair that is not adjacent.
gap(X,Y) :- v(X), v(Y), X < Y, not head(X,Y), not head(Y,X).
above(X,Y,V) :- gap(X,Y), ancestor(V,(X;Y)).
inducing(X,Y,V) :- head(X,V), above(X,Y,V).
inducing(X,Y,W) :- inducing(X,Y,V), bidirected(V,W), above(X,Y,W).
:- inducing(X,Y,V), head(Y,V).

% An open walk reaches a vertex at a tail (up) or at an arrowhead (down), and may go on through an arrowhead there (turn).
up(Q,X) :- from(Q,X).
turn(Q,V) :- up(Q,V), not given(Q,V).
turn(Q,V) :- down(Q,V), given(Q,V).
up(Q,W) :- turn(Q,V), arrow(W,V).
down(Q,W) :- turn(Q,V), bidirected(V,W).
down(Q,W) :- up(Q,V), not given(Q,V), arrow(V,W).
down(Q,W) :- down(Q,V), not given(Q,V), arrow(V,W).
:- reach(Q,Y), not up(Q,Y), not down(Q,Y).
#show head/2.
#show arrow/2.
