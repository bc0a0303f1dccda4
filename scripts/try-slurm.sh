#!/usr/bin/env bash
# Tries `committee sweep --slurm` against a real single-node Slurm. Run it as root, after `npm run build` and
#   apt-get install slurm-wlm munge iproute2
# With arguments, it runs them as a command beside that Slurm instead: `scripts/try-slurm.sh bash` gives a shell.
set -euo pipefail

# A network namespace leaves Slurm nothing but loopback, and a process namespace ends its daemons with this script.
if [ $$ != 1 ]; then exec unshare --net --uts --pid --mount-proc --fork --kill-child bash "$0" "$@"; fi
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # Slurm resolves no name while 127.0.0.1 is the only address.

main=$(realpath "$(dirname "$0")/../dist/bin/committee.js")
root=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}"; wait; rm -rf "$root"' EXIT
trap 'exit 130' INT TERM
chmod 755 "$root"
cd "$root"

export SLURM_CONF=$root/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=trial
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$root/munge.socket
StateSaveLocation=$root/state
SlurmdSpoolDir=$root/spool
SlurmctldPidFile=$root/slurmctld.pid
SlurmdPidFile=$root/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=4
NodeName=localhost CPUs=2 RealMemory=4000
PartitionName=trial Nodes=localhost Default=YES
PartitionName=short Nodes=localhost MaxTime=1
CONF

mungekey --create --keyfile munge.key
munged --foreground --key-file "$root/munge.key" --socket "$root/munge.socket" --pid-file "$root/munge.pid" \
  --seed-file "$root/munge.seed" 2>munged.log &
daemons+=($!)
sleep 1
for daemon in slurmctld slurmd; do
  $daemon -D 2>$daemon.log &
  daemons+=($!)
done

# Waits up to a minute for a command to succeed.
await() {
  for _ in {1..60}; do "$@" && return || sleep 1; done
  tail ./*.log >&2
  echo "FAILED: waiting for $*" >&2
  exit 1
}
idle() { [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; }
await idle
if [ $# != 0 ]; then
  "$@"
  exit
fi

check() {
  if "${@:2}"; then echo "ok: $1"; else
    tail ./*.log notes >&2
    echo "FAILED: $1" >&2
    exit 1
  fi
}
sweep() { node "$main" sweep simulate -K 2 --eta 0.5,1 --seed 0:4 -N 100 --time 20 --json "$@" >result 2>notes; }
queued() { squeue --array --noheader | wc -l; }
drained() { [ "$(queued)" = 0 ]; }
sweep --no-save
mv result expected

sweep --slurm --sbatch=--hold --sbatch=--time=5
check "ten points go into an array of MaxArraySize tasks" grep -q "10 points as job 1, an array of 4 tasks" notes
check "options reach sbatch" [ "$(squeue --noheader --format=%l)" = 5:00 ]
sweep --slurm
check "queued points are not submitted again" [ "$(queued)" = 4 ]
scancel 1_0
sweep --slurm
check "only the points of a cancelled task are submitted again" grep -q "Submitted 3 points" notes
scontrol release 1
await drained
sweep --slurm
check "the same command collects the result of a local sweep" cmp result expected
check "a finished sweep submits nothing" drained

for folder in $'it\'s "a" $(touch ran) `touch ran` %j 5%\n#SBATCH --hold\r\nü' 'back\slash %j'; do
  sweep --slurm --wait --tasks 2 --sbatch=--cpus-per-task=2 --save "$folder"
  check "--wait collects from ${folder@Q}" cmp result expected
  check "the log is in that folder" [ -f "$folder"/*/*.log ]
done
check "no text was run as a command" [ -z "$(find . -name ran)" ]

sweep --slurm --save refused --sbatch=--partition=none || true
check "a refusal by sbatch is passed on" grep -q "sbatch failed.*partition" notes
sweep --slurm --wait --save lost --sbatch=--export=ALL,NODE_OPTIONS=--no-such-option || true
check "jobs that die are reported" grep -q "ended with 10 of 10 points left" notes
sweep --slurm --wait --save stuck --sbatch=--partition=short --sbatch=--time=5 || true
check "a job that can never start is reported" grep -q "never start.*PartitionTimeLimit" notes
scancel --name="$(grep -o "sweep-[0-9a-f-]*" notes | tail -1)"
await drained
(ulimit -v 3000000 && sweep --slurm --wait --tasks 1 --save capped)
check "tasks run under a cap on the address space" cmp result expected
