AWSTemplateFormatVersion: "2010-09-09"
Parameters:
  Env: {Type: String, Default: test, AllowedValues: [test, prod], MinLength: 1, NoEcho: true}
Mappings: {Sizes: {test: {Flavor: small}}}
Conditions:
  Prod: {"Fn::Equals": [Ref: Env, prod]}
  Either: {"Fn::Or": [Condition: Prod, "Fn::Not": [Condition: Prod]]}
Resources:
  Web:
    Type: AWS::EC2::Instance
    Properties:
      ImageId: {"Fn::Select": [0, {"Fn::Split": [",", "a,b"]}]}
      InstanceType: {"Fn::FindInMap": [Sizes, Ref: Env, Flavor]}
      KeyName: {"Fn::If": [Prod, key, Ref: "AWS::NoValue"]}
      SecurityGroups: [Ref: Open]
      Tags: [{Key: env, Value: {Ref: Env}}]
      UserData: {"Fn::Base64": {"Fn::Replace": [{A: {Ref: Disk}}, A]}}
      Volumes: [{VolumeId: {Ref: Disk}, Device: /dev/vdb}]
  Disk: {Type: AWS::EC2::Volume, Condition: Either, Properties: {Size: 1}}
  Open:
    Type: AWS::EC2::SecurityGroup
    Properties: {SecurityGroupIngress: [{IpProtocol: icmp, FromPort: "-1", ToPort: "-1", CidrIp: 10.0.0.0/8}]}
Outputs:
  Url: {Value: {"Fn::Sub": ["http://${Web.PublicIp}/${Env}/${x}", {x: 1}]}}
