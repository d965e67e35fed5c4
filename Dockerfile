FROM maven:3.9-eclipse-temurin-17 AS build
COPY . /src
RUN /src/packaging/build /dist \
 && mkdir /opt/tiercel \
 && tar -xzf /dist/tiercel-[0-9]*.tar.gz -C /opt/tiercel --strip-components=1

FROM eclipse-temurin:17-jre
RUN useradd --uid 9474 --user-group --home-dir /var/lib/tiercel tiercel \
 && install -d -o tiercel -g tiercel /var/lib/tiercel /tokens \
 && ln -s /opt/tiercel/tiercel /usr/local/bin/tiercel
COPY --from=build /opt/tiercel /opt/tiercel
USER 9474
WORKDIR /var/lib/tiercel
EXPOSE 9474
ENTRYPOINT ["tiercel"]
CMD ["run", "--config", "/etc/tiercel/tiercel.yaml"]
