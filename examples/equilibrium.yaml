# committee equilibrium examples/equilibrium.yaml --plot equilibrium.png
# Five ReLU units at high temperature. Here α = βP/(KN).
activation: relu
K: 5
alpha: 0.5:20:0.1
