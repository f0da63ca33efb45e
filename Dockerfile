FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
# To take voice messages: docker build --build-arg EXTRAS='[voice]' .
ARG EXTRAS=""
RUN python -m venv /opt/frontdesk \
    && /opt/frontdesk/bin/pip install --no-cache-dir --constraint constraints.txt ".${EXTRAS}"

FROM python:3.13-slim
RUN useradd --create-home frontdesk && install -d -o frontdesk /data /models
COPY --from=build /opt/frontdesk /opt/frontdesk
ENV PATH=/opt/frontdesk/bin:$PATH FRONTDESK_DATA=/data FRONTDESK_MODELS=/models
USER frontdesk
WORKDIR /home/frontdesk
VOLUME /data /models
EXPOSE 8000
# The first start downloads the sentence encoder.
HEALTHCHECK --start-period=10m --interval=10s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["frontdesk"]
CMD ["serve", "--host", "0.0.0.0"]
