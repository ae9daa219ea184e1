FROM python:3.14-slim
RUN useradd --create-home situate && install -d -o situate -m 700 /data /cache
WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

USER situate
WORKDIR /home/situate
ENV SITUATE_HOME=/data SITUATE_CACHE=/cache HF_HOME=/cache/encoders
EXPOSE 8000
ENTRYPOINT ["situate"]
CMD ["serve", "--host", "0.0.0.0"]
