# Trained biases and the symmetric phase (West, Saad and Nabney, 1997). If the teacher's biases differ, any difference
# between the students' initial biases shortens the plateau. If they are equal, a difference lengthens it, and a large one traps
# the students for good.
# committee dynamics examples/biases.yaml --plot biases.png
K: 2
eta: 0.5
etaBias: 0.5
teacherBias: [[0.5, -0.5], [0, 0]]
init:
  R: [[0.000001, 0], [0, 0]]
  Q: [[0.3, 0], [0, 0.2]]
  bias: [[0, 0], [0.1, -0.1], [0.4, -0.4], [1, -1]]
time: 900
