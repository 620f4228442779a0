#!/bin/sh
# Usage: examples/nightly/slurm.sh [SBATCH-OPTION]...
# Run it in a checkout that the nodes share, after "make build". It submits an
# array that fuzzes and a job that merges, and prints the ID of the latter.
set -eu
export UNROLLFUZZ="${UNROLLFUZZ:-bin/unrollfuzz}" TARGET="${TARGET:-gl}" FUZZ_TIME="${FUZZ_TIME:-4h}"
export SEED="${SEED:-$(date +%s)}"
mkdir -p nightly
NIGHT=$(mktemp -d "nightly/$(date +%F).XXXX")
export NIGHT

# Each task has a corpus of its own, as not every shared file system has locks.
array=$(sbatch --parsable --job-name=unrollfuzz --export=ALL --array="${ARRAY:-0-15}" \
	--cpus-per-task="${CPUS:-4}" --time=5:00:00 --output="$NIGHT/%a.log" "$@" <<'TASK'
#!/bin/sh
"$UNROLLFUZZ" fuzz --target "$TARGET" --seed "$SEED" --time "$FUZZ_TIME" \
	--jobs "$SLURM_CPUS_PER_TASK" --corpus "$NIGHT/$SLURM_ARRAY_TASK_ID" || [ $? -eq 1 ]
TASK
)

# With afterany, what a killed task had found is merged too.
sbatch --parsable --job-name=unrollfuzz-merge --export=ALL --dependency="afterany:${array%%;*}" \
	--time=0:30:00 --output="$NIGHT/merge.log" "$@" <<'MERGE'
#!/bin/sh
exec examples/nightly/merge.sh "$NIGHT"/*/
MERGE
