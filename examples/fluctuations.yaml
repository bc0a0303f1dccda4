# From an exactly symmetric start only finite-N noise ends the plateau. The theory predicts when, without simulating.
#   committee fluctuations examples/fluctuations.yaml --plot fluctuations.png
activation: relu
K: 2
eta: 0.5
N: 10000
init: { R: 0, S: 0, Q: 0.5, C: 0 }
time: 110
