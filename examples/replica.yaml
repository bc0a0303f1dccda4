# committee replica examples/replica.yaml --plot replica.png
# Infinitely many erf units at a low temperature. Here α = P/(KN).
activation: erf
beta: 100
alpha: 0.5:4:0.02
