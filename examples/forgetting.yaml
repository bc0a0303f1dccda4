# A student learns one teacher, and then a second with a new output layer. It forgets the first most when the two are
# neither alike nor unrelated (Lee, Goldt and Saxe, 2021). epsilon_1 is the error on the first teacher.
#   committee sweep dynamics examples/forgetting.yaml --y epsilon_1 --plot forgetting.png
K: 2
M: 1
eta: 1
etaOutput: 1
init: { Q: 0.001, v: [0.03, -0.01] }
taskOverlap: 0:1:0.1
stages:
  - { from: 100, task: 2, head: new }
time: 200
