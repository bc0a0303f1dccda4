# SGD on P = αKN stored examples, as N → ∞. The training error falls below ε_g, since the examples are seen again and again.
#   committee dynamics examples/fixed-set.yaml --plot fixed-set.png
activation: relu
K: 2
eta: 0.7
alpha: 3
scaling: sqrt
spherical: true
init: { R: 0.2, S: 0, Q: 1, C: 0 }
time: 50
