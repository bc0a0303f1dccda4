# SGD on a fixed training set, against its size and for two activations:
#   committee sweep simulate examples/sweep.yaml --plot sweep.png
# A list or a range sweeps a key.
activation: [relu, erf]
alpha: 1:8:1
K: 2
N: 50
eta: 0.7
scaling: sqrt
spherical: true
init: { R: 0.2, S: 0, Q: 1, C: 0 }
time: 200
runs: 5
