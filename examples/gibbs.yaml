# Gibbs samples of two ReLU units. At a fixed αβ, the gap to the high-temperature theory closes as β falls.
# committee compare examples/gibbs.yaml --plot gibbs.png
activation: relu
K: 2
N: 30
alpha: [2, 4, 8, 16, 32]
beta: [0.5, 2, 8]
runs: 8
