FROM gcr.io/oss-fuzz-base/base-builder:v1
COPY . $SRC/profvet
WORKDIR $SRC/profvet
RUN bash -c 'source ci/common.sh && install_for build fuzz-libraries'
COPY ci/clusterfuzzlite/build.sh $SRC/
