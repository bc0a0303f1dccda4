# With more students than teachers, the error finally falls as 1/t².
#   committee dynamics examples/over-realizable.yaml --plot over-realizable.png
K: 4
M: 2
scaling: sqrt
eta: 1
times: 1:1e6:x1.1
