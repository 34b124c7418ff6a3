# From the repository's root: docker build -f deploy/Dockerfile -t kingas:0.3.0 .
FROM python:3.11.14-slim-bookworm AS base

FROM base AS build
COPY . /source
ENV PIP_CONSTRAINT=/source/deploy/constraints.txt
RUN python -m venv /opt/kingas && /opt/kingas/bin/pip install --no-cache-dir /source

FROM base
RUN useradd --uid 10001 --user-group --create-home kingas
COPY --from=build /opt/kingas /opt/kingas
ENV PATH=/opt/kingas/bin:$PATH PYTHONUNBUFFERED=1
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 8000
ENTRYPOINT ["kingas"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
