# From an exactly symmetric start the ODEs never leave the plateau. Finite-N noise ends it after ln N/(2·rate).
# committee compare examples/plateau-length.yaml --plot plateau-length.png
activation: relu
K: 2
eta: 0.5
init: { R: 0, S: 0, Q: 1, C: 0 }
time: 90
N: [100, 1000, 10000, 100000]
runs: 20
