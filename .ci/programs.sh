# shellcheck shell=bash
# Exports the variables that name the programs which the tests start. Each that is not set yet is
# installed from conda-forge into the cache.
cache=${FRAZIL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/frazil}

# provide VARIABLE FOLDER PATH PACKAGE...: the variable names PATH inside the cache's FOLDER.
provide() {
  local variable=$1 prefix=$cache/$2 path=$3
  shift 3
  if [ -z "${!variable:-}" ]; then
    if [ ! -e "$prefix/$path" ]; then
      if ! command -v micromamba > /dev/null; then
        echo "The tests need $1. Put micromamba on the PATH, or set $variable." >&2
        exit 1
      fi
      rm -rf "$prefix"
      micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@"
    fi
    export "$variable=$prefix/$path"
  fi
}

if ! command -v micromamba > /dev/null; then
  FRAZIL_MINIO=${FRAZIL_MINIO:-$(command -v minio || true)}
  export FRAZIL_MINIO FRAZIL_PYTHON=${FRAZIL_PYTHON:-python3}
fi

minio=2025.01.20.14.49.07
provide FRAZIL_MINIO minio-$minio bin/minio minio-server=$minio
provide FRAZIL_PYTHON pyiceberg-0.11.1 bin/python pyiceberg=0.11.1 pyarrow
provide FRAZIL_WEED seaweedfs-4.18 bin/weed seaweedfs=4.18
provide FRAZIL_MOTO moto-5 bin/moto_server moto=5.1.22 flask flask-cors
provide FRAZIL_JDK21 openjdk-21 lib/jvm openjdk=21

# One package has Flink's jars, and the other, below some Python's folder, its scripts.
if [ -z "${FRAZIL_FLINK:-}" ]; then
  provide FRAZIL_FLINK flink-2.1.0 pyflink apache-flink=2.1.0 apache-flink-libraries=2.1.0 --no-deps
  if [ ! -e "$FRAZIL_FLINK/conf" ]; then
    scripts=("$FRAZIL_FLINK"/../lib/python*/site-packages/pyflink)
    cp -R "${scripts[0]}/bin" "${scripts[0]}/conf" "$FRAZIL_FLINK"
  fi
fi

if ! "$FRAZIL_PYTHON" -c 'import pyiceberg, pyarrow'; then
  echo "The tests need PyIceberg and PyArrow. Put micromamba on the PATH, or set FRAZIL_PYTHON." >&2
  exit 1
fi
export AWS_EC2_METADATA_DISABLED=true
