# ReLU students track a drifting teacher (Straat et al., 2021). Weight decay forgets old examples, and so lowers the
# lasting error, until there is too much of it.
#   committee sweep dynamics examples/drift.yaml --y epsilon,R --plot drift.png
activation: relu
K: 2
eta: 1
order: small-eta
drift: 0.2
weightDecay: 0:0.24:0.02
init: { R: 0.02, S: 0, Q: 0.5, C: 0 }
time: 1000
